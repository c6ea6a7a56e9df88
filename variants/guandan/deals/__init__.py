"""What a dealt hand of Guandan holds."""
