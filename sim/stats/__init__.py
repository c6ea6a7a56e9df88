"""Tallies, intervals, tests and exact counting. Nothing here knows about cards."""
