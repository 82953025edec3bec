"""Telling the user how the memory is doing, and rebuilding what is derived from it."""
