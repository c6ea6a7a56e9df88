"""The `reproduce` command, which checks the paper's tables and claims."""
