"""Play from Python, one decision at a time."""
