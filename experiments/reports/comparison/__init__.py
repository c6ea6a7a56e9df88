"""How a result of `compare` or `sweep` is worded and drawn."""
