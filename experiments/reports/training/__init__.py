"""The report of `train`."""
