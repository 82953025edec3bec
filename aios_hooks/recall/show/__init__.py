"""A fact as its reader sees it: its line, its labels, and the fence that marks it as data."""
