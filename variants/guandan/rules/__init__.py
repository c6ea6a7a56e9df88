"""The rules of Guandan, as compiled functions."""
