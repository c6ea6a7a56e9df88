"""What every game's kernel shares: its job, the decision loop, and the rows that it writes."""
