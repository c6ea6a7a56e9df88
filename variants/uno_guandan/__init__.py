"""UNO-Guandan: Guandan with bans, reverses and a palette."""
