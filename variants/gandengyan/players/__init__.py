"""Gandengyan's scripted players. Each sees its own hand and the table, and nothing else."""
