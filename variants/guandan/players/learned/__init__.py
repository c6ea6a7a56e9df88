"""The learned player of Guandan, with a trained network for each preset."""
