"""Finding the vault, and reading what it holds."""
