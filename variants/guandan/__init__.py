"""Guandan (掼蛋): two teams of two race to shed 27 cards each."""
