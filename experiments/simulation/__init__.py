"""The `odds` and `simulate` commands."""
