"""Training a player for a variant, and the experiment of `train`."""
