"""Defaults that the command line shows. This module imports nothing, so that `--help` is quick."""

SEED = 1
DEALS = 1_000_000
GAMES = 100_000
PLAYER = "planner"
LINEUP = "greedy,planner"
DESIGN_PLAYERS = "planner,greedy"
SEARCH_GAMES = 1_000
HAND_GAMES = 10_000
HAND_AFTER_GAMES = 2_000
HAND_SEARCH_GAMES = 200
HAND_VARIANT = "guandan"
PORT = 8765
OUTSIDE_PORT = 23456
OUTSIDE_GAMES = 400
