"""The report of `hand`."""
