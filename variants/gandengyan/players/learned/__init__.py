"""The learned player of Gandengyan, and its networks."""
