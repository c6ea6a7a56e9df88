"""The rules of UNO-Guandan, as compiled functions."""
