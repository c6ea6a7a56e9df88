"""One game that has been played: its record, its transcript and its review."""
