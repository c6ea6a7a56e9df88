"""The player `outside`: a seat for a program that speaks the protocol of the Guandan competition."""
