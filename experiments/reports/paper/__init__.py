"""The tables and plots of `reproduce`."""
