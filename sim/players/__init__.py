"""The kinds of player, and the tools that every game's players share."""
