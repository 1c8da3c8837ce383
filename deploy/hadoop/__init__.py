"""A real one-node Hadoop cluster for trials and tests. See `python -m deploy.hadoop --help`."""
