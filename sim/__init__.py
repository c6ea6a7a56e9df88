"""What no game owns: cards, random streams, the dealer, the runner, tallies and intervals."""
