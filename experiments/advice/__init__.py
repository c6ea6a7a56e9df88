"""The `hand` command."""
