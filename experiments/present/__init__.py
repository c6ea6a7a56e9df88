"""Presents results as tables, plots and files. Nothing here computes a figure."""
