"""Users' questions about the rows that kernels write."""
