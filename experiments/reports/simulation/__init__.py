"""The report of `odds` and `simulate`."""
