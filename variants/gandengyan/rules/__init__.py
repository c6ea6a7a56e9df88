"""The rules of Gandengyan, as compiled functions."""
