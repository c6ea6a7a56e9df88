"""Chooses a result's page, and writes it to a folder."""
