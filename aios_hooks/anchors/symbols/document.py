"""One version of one file, and the fingerprints of what is in it.

A fingerprint is a method letter and a hash: `s` for a symbol's definition, `f` for a whole file. A folder's is `d`.
"""

import re

from aios_hooks.anchors.symbols import braces, config, python, ruby, withheld
from aios_hooks.anchors.symbols.canonical import canonical
from aios_hooks.anchors.symbols.tokens import Node
from aios_hooks.formats.hashing import short_hash

FOLDER = "d"
MAX_BYTES = 4_000_000

_KINDS = {
    "python": "py pyi pyw",
    "javascript": "js jsx mjs cjs ts tsx mts cts",
    "go": "go",
    "rust": "rs",
    "java": "java",
    "ruby": "rb rake gemspec ru gemfile rakefile",
    "json": "json jsonc json5",
    "yaml": "yaml yml",
    "toml": "toml pipfile",
    "ini": "ini cfg cnf properties editorconfig flake8 coveragerc npmrc pypirc gitconfig",
    "env": "env",
}
_CONFIGS = {
    "json": config.json_entries,
    "yaml": config.yaml_entries,
    "toml": config.toml_entries,
    "ini": config.ini_entries,
    "env": config.env_entries,
}


def kind_of(path: str) -> str:
    """The language or config format, or "text"."""
    name = path.rpartition("/")[2].lower()
    kind = next((kind for kind, endings in _KINDS.items() if name.rpartition(".")[2] in endings.split()), "text")
    return "env" if kind == "text" and (name.startswith(".env.") or ".env." in name) else kind


class Document:
    """One version of a file, or with no `data` of a folder. Of a file over `MAX_BYTES`, only that much counts."""

    def __init__(self, path: str, data: bytes | None) -> None:
        self.is_folder = data is None
        self._path = path
        self._data = (data or b"")[:MAX_BYTES]
        self._kind = "bytes" if len(self._data) == MAX_BYTES or b"\0" in self._data[:8000] else kind_of(path)
        self._text = self._data.decode("utf-8", "replace").removeprefix("\ufeff").replace("\r\n", "\n")
        self._code: dict[str, list[Node]] = {}
        self._keys: dict[str, list[config.Entry]] = {}
        self._tree: list[Node] = []
        self._whole: list[str] | None = None
        if self._kind in _CONFIGS:
            self._read_config()
        elif self._kind in _KINDS:
            self._read_code()

    def fingerprint(self, symbol: str) -> str | None:
        """What to pin. A symbol that is used here but not defined gets the whole file's. None if it is absent."""
        if self.is_folder:
            return None if symbol else FOLDER
        if names := self.definitions(symbol):
            return self._hash_definitions(names)
        return self._hash_whole() if not symbol or self._mentions(symbol) else None

    def holds(self, symbol: str, fingerprint: str) -> bool:
        """Whether the pinned code is here. A namesake that has come since does not count against it."""
        if fingerprint.startswith("f"):
            return not self.is_folder and self._hash_whole() == fingerprint
        if not fingerprint.startswith("s"):
            return self.is_folder and fingerprint == FOLDER
        if self.fingerprint(symbol) == fingerprint:
            return True
        names = self.definitions(symbol)
        return len(names) > 1 and any(self._hash_definitions([name]) == fingerprint for name in names)

    def has(self, symbol: str, fingerprint: str) -> bool:
        """Whether the symbol is here in any form. One pinned by its definition must still be defined."""
        return bool(self.definitions(symbol)) if fingerprint.startswith("s") else self.fingerprint(symbol) is not None

    def definitions(self, symbol: str) -> list[str]:
        """The dotted names that the symbol stands for: itself, or else the least nested that end in it."""
        known = self._code or self._keys
        if not symbol:
            return []
        dotted = re.sub(r"::|#|\[(\d+)\]", lambda match: "." + (match[1] or ""), symbol.removesuffix("()"))
        dotted = re.sub(r"^\(\*?(\w+)\)|\.prototype(?=\.)", r"\1", dotted).replace("..", ".").lstrip(".")
        for name in (symbol, dotted):
            if name in known:
                return [name]
        names = [name for name in known if name.endswith("." + dotted)]
        depth = min((name.count(".") for name in names), default=0)
        return sorted(name for name in names if name.count(".") == depth)

    def _read_code(self) -> None:
        if self._kind in ("python", "ruby"):
            outline = (python if self._kind == "python" else ruby).outline(self._text)
        else:
            outline = braces.outline(self._text, self._kind)
        self._code, self._tree = outline.definitions(), outline.whole

    def _read_config(self) -> None:
        name = self._path.rpartition("/")[2].lower()
        holds_secrets = "secret" in name or "credential" in name
        is_secret = withheld.is_secret_variable if self._kind == "env" else withheld.is_secret_name
        entries = _CONFIGS[self._kind](self._text)
        for key, value in sorted(entries, key=lambda entry: entry[0]):
            hidden = value and (holds_secrets or is_secret(key))
            entry = (key, "?" if hidden else withheld.without_assigned_secrets(value))
            parts = key.split(".")
            for length in range(min(len(parts), 60) + 1):
                self._keys.setdefault(".".join(parts[:length]), []).append(entry)

    def _hash_definitions(self, names: list[str]) -> str:
        words: list[str] = []
        for name in names:
            words += canonical(self._code[name], self._kind) if self._code else self._settings(name)
        return "s" + short_hash(*words, length=7)

    def _settings(self, name: str) -> list[str]:
        # A key that only opens a table says nothing, and not every style of writing the table has one.
        return [word for key, value in self._keys.get(name, ()) if value for word in (key[len(name) :], value)]

    def _hash_whole(self) -> str:
        return "f" + short_hash(*self._words(), length=7)

    def _words(self) -> list[str]:
        if self._whole is None:
            if self._keys:
                self._whole = self._settings("")
            elif self._tree:
                self._whole = canonical(self._tree, self._kind)
            elif withheld.is_secret_file(self._path):
                self._whole = []
            elif self._kind == "bytes":
                self._whole = [self._data.hex()]
            else:
                self._whole = re.findall(r"[^ \t\n]+", withheld.without_assigned_secrets(self._text))
        return self._whole

    def _mentions(self, symbol: str) -> bool:
        if self._keys or self._kind == "bytes":
            return False
        text = " ".join(self._words()) if self._tree else self._text
        parts = [re.escape(part) for part in re.split(r"::|[.#]", symbol.removesuffix("()")) if part]
        return bool(parts) and all(re.search(rf"(?<!\w){part}(?!\w)", text, re.ASCII) for part in parts)
