"""The learned player of UNO-Guandan, which adds to Guandan's, with a trained network for each preset."""
