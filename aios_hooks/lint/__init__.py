"""Finding what is wrong in a vault's notes. It is offline, and never edits."""

from aios_hooks.formats.finding import Finding
from aios_hooks.lint.run import link_graph, lint

__all__ = ["Finding", "link_graph", "lint"]
