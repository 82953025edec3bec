"""Grading a scope from the vault and today's date alone, so that every clone gives the same score."""
