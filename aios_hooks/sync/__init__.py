"""Keeping clones of a vault in step through a git remote."""
