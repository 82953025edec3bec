"""Where a fact that was logged `--under` a folder holds."""

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact
    from aios_hooks.vault.layout import Project

_SEPARATORS = dict.fromkeys(map(ord, "/@`\"'()[]{}<>=,:;!?&|"), " ")


def in_checkout(project: "Project", path: str) -> str:
    """`path` relative to the project's checkout: empty for its root, and absolute if it lies outside."""
    real = os.path.realpath(path.replace("\0", ""))
    if real == project.checkout:
        return ""
    return real.removeprefix(f"{project.checkout}/")


def holds_at(fact: "Fact", paths: list[str], words: str = "") -> bool:
    """Whether the fact holds for work on these paths of the checkout, or for `words` that name its folder."""
    folder = fact.under.strip("/")
    if not folder or any(f"{path}/".startswith(f"{folder}/") for path in paths):
        return True
    name = folder.rpartition("/")[2].lower()
    return any(word.rstrip(".") == name for word in words.lower().translate(_SEPARATORS).split())
