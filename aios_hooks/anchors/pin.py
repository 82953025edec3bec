"""Making anchors: from `PATH[:SYMBOL]`, or from the files that a fact's text names."""

import os

from aios_hooks.anchors.versions import Versions, path_within
from aios_hooks.errors import UsageError
from aios_hooks.formats.anchor import Anchor

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.anchors.symbols.document import Document

_MAX_NAMED = 3
_BARE_NAMES = ("Makefile", "Dockerfile", "Containerfile", "Gemfile", "Rakefile", "Procfile", "Justfile", "Jenkinsfile")


def pin(root: str, spec: str) -> Anchor:
    """Anchor to the code as it is on disk now, committed or not."""
    written, symbol = _split(root, spec)
    if not written:
        raise UsageError(f"The anchor '{spec}' names no file. Write it as PATH or PATH:SYMBOL.")
    path = path_within(root, written)
    if path is None:
        raise UsageError(f"The anchor '{written}' is outside the repo. Give a path within {root}.")
    versions = Versions(root)
    document = versions.on_disk(path)
    if document is None:
        raise UsageError(f"There is no readable file or folder '{path}' in {root}. Give the path from the repo's root.")
    if symbol.replace("-", "").replace(":", "").isdigit() and not document.definitions(symbol):
        raise UsageError(f"Line numbers drift, so '{spec}' cannot be an anchor. Name a symbol, or only the file.")
    fingerprint = document.fingerprint(symbol)
    if fingerprint is None:
        raise UsageError(f"'{symbol}' is not in {path}. Check its spelling, or anchor to the whole file: {path}")
    return Anchor(path, symbol, versions.head(), fingerprint)


def named_in(root: str, text: str) -> list[Anchor]:
    """Anchors to the first few files that the text names, each narrowed to a symbol that it also names."""
    import re

    versions = Versions(root)
    mentions = re.findall(r"`([^`\n]* [^`\n]*\.\w+)`", text)
    mentions += re.findall(r"(?:[\w.@+~/\[\]-]|(?<=/)\(\w+\)(?=/))+", re.sub(r"\w+://\S+", " ", text))
    documents: dict[str, Document] = {}
    prose = text
    for mention in dict.fromkeys(mentions):
        # Japanese and Chinese put no space around a name.
        for written in dict.fromkeys([mention, *re.findall(r"[!-~]+", mention)]):
            path = _resolve(versions, written.rstrip(".]-").lstrip("["))
            if path and len(documents) < _MAX_NAMED and (document := versions.on_disk(path)):
                documents[path] = document
                prose = re.sub(rf"(?<!\w){re.escape(written)}(?!\w)", " :", prose, flags=re.ASCII)
                break
    anchors = []
    for path, document in documents.items():
        symbol = _symbol_in(prose, document)
        anchors.append(Anchor(path, symbol, versions.head(), document.fingerprint(symbol) or ""))
    return anchors


def _split(root: str, spec: str) -> tuple[str, str]:
    """The path and the symbol of `PATH:SYMBOL`. Either may hold colons, so the longest path that exists wins."""
    end = len(spec)
    while end > 0 and not os.path.lexists(os.path.join(root, spec[:end])):
        end = spec.rfind(":", 0, end)
    path = spec[:end] if end > 0 else spec.partition(":")[0]
    return path, spec[len(path) :].lstrip(":").strip()


def _resolve(versions: Versions, written: str) -> str | None:
    if not ("." in written or "/" in written or written in _BARE_NAMES):
        return None
    for spelling in (written, written.removeprefix("@")):
        path = path_within(versions.root, spelling)
        if path and os.path.isfile(os.path.join(versions.root, path)):
            return path
    endings = [path for path in versions.tracked() if path.endswith("/" + written)]
    return endings[0] if len(endings) == 1 else None


def _symbol_in(prose: str, document: "Document") -> str:
    """The first defined name that is written as code. A plain word such as "open" may be only English."""
    import re

    for match in re.finditer(r"[A-Za-z_$][\w$]*(?:(?:::|[.#-])[\w$]+)*", prose, re.ASCII):
        name, before = match[0], prose[: match.start()]
        marked = before.endswith(("`", " ::")) or prose.startswith("(", match.end())
        shaped = not name.isalpha() or not name[1:].islower() or name[0].isupper()
        if (marked or (shaped and len(name) > 2)) and document.definitions(name):
            return name
    return ""
