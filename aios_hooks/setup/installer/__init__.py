"""Putting AIOS on a machine, for install.py and the plugin. It runs before any dependency is there."""
