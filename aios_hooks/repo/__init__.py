"""Asking git about a code repo."""
