"""`design`: searches the values of some options for the rules that best meet a designer's aims."""
