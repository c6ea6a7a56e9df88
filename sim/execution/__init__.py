"""Runs work in chunks: in local processes, on a cluster or on a GPU."""
