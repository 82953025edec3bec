"""An anchor: the code that a fact speaks of, written as `path[:symbol]@commit[#fingerprint]`."""

from aios_hooks.formats import percent

_HEX = "0123456789abcdefABCDEF"


class Anchor:
    __slots__ = ("commit", "fingerprint", "path", "symbol")

    def __init__(self, path: str, symbol: str = "", commit: str = "", fingerprint: str = "") -> None:
        self.path = path
        self.symbol = symbol
        self.commit = commit
        self.fingerprint = fingerprint

    @classmethod
    def parse(cls, token: str) -> "Anchor | None":
        """None when the token is not an anchor."""
        place, at, version = token.rpartition("@")
        path, _, symbol = place.partition(":")
        commit, _, fingerprint = version.partition("#")
        if not (at and path) or commit.strip(_HEX) or (commit and not 4 <= len(commit) <= 64):
            return None
        if (fingerprint and not (fingerprint.isascii() and fingerprint.isalnum())) or token.split() != [token]:
            return None
        return cls(percent.decode(path), percent.decode(symbol), commit, fingerprint)

    @property
    def label(self) -> str:
        return f"{self.path}:{self.symbol}" if self.symbol else self.path

    def __str__(self) -> str:
        """One token that is safe inside an HTML comment."""
        symbol = ":" + _encode(self.symbol) if self.symbol else ""
        fingerprint = "#" + self.fingerprint if self.fingerprint else ""
        return f"{_encode(self.path).replace(':', '%3A')}{symbol}@{self.commit}{fingerprint}"

    def __repr__(self) -> str:
        return f"Anchor{self.fields()!r}"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Anchor) and self.fields() == other.fields()

    def __hash__(self) -> int:
        return hash(self.fields())

    def fields(self) -> tuple[str, str, str, str]:
        return self.path, self.symbol, self.commit, self.fingerprint


def _encode(text: str) -> str:
    return percent.encode(text, reserved=" =<>@#")
