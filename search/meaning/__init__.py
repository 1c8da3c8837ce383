"""Search by meaning, which reorders and adds to what the words found."""
