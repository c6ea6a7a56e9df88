"""The learned player of Gandengyan, with a trained network for each preset."""
