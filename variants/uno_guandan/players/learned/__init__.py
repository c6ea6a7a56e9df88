"""The learned player of UNO-Guandan, which adds to Guandan's, and its networks."""
