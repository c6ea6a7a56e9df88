"""The command line."""

from cardlab.cli.app import main

__all__ = ["main"]
