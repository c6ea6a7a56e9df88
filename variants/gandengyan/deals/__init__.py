"""What a dealt hand of Gandengyan holds."""
