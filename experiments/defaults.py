"""Defaults that the command line shows. This module imports nothing, so that `--help` is quick."""

SEED = 1
DEALS = 1_000_000
GAMES = 100_000
COMPARED_GAMES = 30_000  # which give a difference of shares to about a point, below which it is called small
PLAYER = "learned"
SCRIPTED = "planner"  # what a training starts as and is measured against, and what checks a design
RETRAINING_GAMES = 100_000
SEARCH_GAMES = 200
HAND_GAMES = 4_000
HAND_AFTER_GAMES = 2_000
HAND_SEARCH_GAMES = 100
HAND_VARIANT = "guandan"
PORT = 8765
OUTSIDE_PORT = 23456
OUTSIDE_GAMES = 400
