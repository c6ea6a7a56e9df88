"""The network of the learned player, and what training it needs from compiled code. It knows no game."""
