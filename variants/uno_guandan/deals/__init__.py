"""What a dealt hand of UNO-Guandan holds."""
