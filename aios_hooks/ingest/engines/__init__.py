"""Choosing an engine, and asking its model to turn a brief into a plan."""
