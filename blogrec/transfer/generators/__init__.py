"""What each site generator makes of a file: whether it is published, when, and at which URL."""
