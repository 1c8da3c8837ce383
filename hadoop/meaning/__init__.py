"""What posts are about: a text model, and the passages that it reads."""
