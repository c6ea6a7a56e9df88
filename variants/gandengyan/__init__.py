"""Gandengyan (干瞪眼): answer with exactly the next rank, or stare."""
