"""Wikilinks, and which file a link leads to by Obsidian's rules."""

from aios_hooks.formats.text import composed

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


def split_wikilink(inner: str) -> tuple[str, str]:
    """The target and the heading or block of what stands between `[[` and `]]`. In a table, `|` is written `\\|`."""
    target, _, fragment = inner.partition("|")[0].removesuffix("\\").partition("#")
    return target.replace("\xa0", " ").strip(), fragment.strip()


def wikilink_targets(text: str) -> list[str]:
    return [split_wikilink(part.partition("]]")[0])[0] for part in text.split("[[")[1:] if "]]" in part]


def wikilink(path: str) -> str:
    target = path.removesuffix(".md")
    return f"[[{target}|{target.rpartition('/')[2]}]]"


def folded(text: str) -> str:
    return composed(text).lower()


class LinkTargets:
    """Letter case does not matter, `.md` may be left off, and an alias is no name."""

    def __init__(self, paths: "Iterable[str]") -> None:
        self._by_path: dict[str, str] = {}
        self._by_name: dict[str, list[str]] = {}
        self._endings: dict[str, dict[tuple[str, str], str]] = {}
        for path in paths:
            key = folded(path)
            self._by_path.setdefault(key, path)
            self._by_name.setdefault(key.rpartition("/")[2], []).append(key)

    def resolve(self, target: str, source: str) -> str:
        """The path that `target` leads to from the note at `source`; empty if there is none."""
        if not target:
            return source
        wanted = folded(target)
        if "/" in wanted and "." not in wanted and (whole := self._by_path.get(f"{wanted}.md")):  # as in the map
            return whole
        name = wanted.rpartition("/")[2]
        if "." not in name or name not in self._by_name:
            wanted, name = wanted + ".md", name + ".md"
        if name not in self._by_name:
            return ""
        if wanted == name and len(self._by_name[name]) == 1:  # most links, and so made quick
            return self._by_path[self._by_name[name][0]]
        folder = folded(source).rpartition("/")[0]
        if wanted.startswith(("./", "../")):
            wanted = _joined(folder, wanted)
        if wanted.startswith("/") or wanted in self._by_path:
            return self._by_path.get(wanted.removeprefix("/"), "")
        endings = self._endings_of(name)
        return self._by_path.get(endings.get((folder, wanted)) or endings.get(("", wanted), ""), "")

    def _endings_of(self, name: str) -> dict[tuple[str, str], str]:
        """The shortest path below each folder for each ending, so that many notes of one name cost no more."""
        if name not in self._endings:
            endings = self._endings[name] = {}
            for path in sorted(self._by_name[name], key=lambda each: (len(each), each)):
                parts = path.split("/")
                folders = ["/".join(parts[:depth]) for depth in range(len(parts))]
                for start in range(len(parts)):
                    ending = "/".join(parts[start:])
                    for folder in folders:
                        endings.setdefault((folder, ending), path)
        return self._endings[name]


def _joined(folder: str, relative: str) -> str:
    parts = folder.split("/") if folder else []
    for part in relative.split("/"):
        if part == "..":
            del parts[-1:]
        elif part != ".":
            parts.append(part)
    return "/" + "/".join(parts)
