"""The learned player of Guandan, and its networks."""
