"""Turning an agent's transcript into a digest, turn by turn."""
