"""AIOS: memory for coding agents. What `__all__` names is public. Every submodule is private and may change."""

__version__ = "0.3.0"
__all__ = ["AiosError", "Memory"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.api import Memory
    from aios_hooks.errors import AiosError
else:

    def __getattr__(name):
        """Loaded on first use, since every hook imports this package."""
        if name == "Memory":
            from aios_hooks.api import Memory

            return Memory
        if name == "AiosError":
            from aios_hooks.errors import AiosError

            return AiosError
        raise AttributeError(f"module 'aios_hooks' has no attribute {name!r}")
