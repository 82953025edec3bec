"""What a source file defines."""

from aios_hooks.anchors.symbols.tokens import Node


class Outline:
    """The code of each dotted name. A name may be defined many times, as overloads and properties are."""

    __slots__ = ("_major", "_minor", "whole")

    def __init__(self, whole: list[Node]) -> None:
        self.whole = whole
        self._major: dict[str, list[Node]] = {}
        self._minor: dict[str, list[Node]] = {}

    def add(self, scope: str, name: str, code: list[Node], *, minor: bool = False) -> str:
        """Record a definition and return its dotted name. A minor one counts only where there is no other."""
        dotted = f"{scope}.{name}" if scope else name
        (self._minor if minor else self._major).setdefault(dotted, []).extend(code)
        return dotted

    def definitions(self) -> dict[str, list[Node]]:
        return self._minor | self._major
