"""Bringing in what the user already has. No import changes its source, and a second run adds nothing."""
