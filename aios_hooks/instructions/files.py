"""Finding a repo's instruction files and decision records. Paths are relative to the checkout."""

import os

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import decode

# These count in any folder, and hold for all that is below it.
NAMES = ("AGENTS.md", "AGENTS.override.md", "CLAUDE.md", "GEMINI.md", ".cursorrules")
COPILOT_FILE = ".github/copilot-instructions.md"
_RULE_FOLDERS = ("/.claude/rules/", "/.cursor/rules/", "/.github/instructions/")
_RECORD_FOLDERS = frozenset(("adr", "adrs", "decisions", "decision-records", "architecture-decisions"))
_OTHER_PROJECTS = frozenset(("node_modules", "vendor", "third_party", "site-packages"))
# AIOS's own pointer to the vault, which `wire` writes.
_OUR_OWN = "aios.local.md"
_MAX_BYTES = 1 << 20


def instruction_files(checkout: str) -> list[str]:
    """The checkout's instruction files, the root's first. One that has a symlink is listed once, by its real name."""
    return _readable(checkout, [path for path in _markdown_files(checkout) if is_instruction_file(path)])


def instruction_files_and_records(checkout: str) -> list[str]:
    """The instruction files, and the architecture decision records."""
    paths = _markdown_files(checkout)
    return _readable(checkout, [path for path in paths if is_instruction_file(path) or _is_decision_record(path)])


def is_instruction_file(path: str) -> bool:
    name = os.path.basename(path)
    if name in NAMES or path == COPILOT_FILE:
        return True
    in_rule_folder = any(folder in f"/{path}" for folder in _RULE_FOLDERS)
    return in_rule_folder and name.endswith((".md", ".mdc")) and name != _OUR_OWN


def folder_governed_by(path: str) -> str:
    """The folder that an instruction file speaks of; empty for the whole repo."""
    for client_folder in ("/.claude/", "/.cursor/", "/.github/", "/.gemini/"):
        if client_folder in f"/{path}":
            return f"/{path}".partition(client_folder)[0].lstrip("/")
    return os.path.dirname(path)


def read_in_checkout(checkout: str, path: str) -> str:
    """A file's text. It is empty for one that is not there, and for a symlink that leads out of the checkout."""
    full_path = os.path.join(checkout, path)
    if not os.path.isfile(full_path) or _real_path(checkout, path) is None:
        return ""
    if os.path.getsize(full_path) > _MAX_BYTES:
        raise AiosError(f"{path} is over the limit of 1 MB. Split it.")
    with open(full_path, "rb") as file:
        return decode(file.read(), path)


def readable_texts(checkout: str, paths: list[str]) -> dict[str, str]:
    """Each file's text, by path. One that cannot be read is passed over: `aios check` is what names it."""
    texts = {}
    for path in paths:
        try:
            texts[path] = read_in_checkout(checkout, path)
        except (AiosError, OSError):
            continue
    return texts


def _is_decision_record(path: str) -> bool:
    *folders, name = path.lower().split("/")
    return name.endswith(".md") and not _RECORD_FOLDERS.isdisjoint(folders)


def _markdown_files(checkout: str) -> list[str]:
    from aios_hooks.anchors.versions import Versions

    versions = Versions(checkout)
    paths = versions.paths("ls-files", "-z", "--cached", "--others", "--exclude-standard") or versions.tracked()
    return [
        path
        for path in paths
        if path.endswith((".md", ".mdc", ".cursorrules")) and _OTHER_PROJECTS.isdisjoint(path.split("/"))
    ]


def _real_path(checkout: str, path: str) -> str | None:
    from aios_hooks.anchors.versions import path_within  # a hook in a repo with no such file is spared it

    return path_within(checkout, path)


def _readable(checkout: str, paths: list[str]) -> list[str]:
    real_paths = {_real_path(checkout, path) for path in paths}
    found = [path for path in real_paths if path and os.path.isfile(os.path.join(checkout, path))]
    return sorted(found, key=lambda path: (folder_governed_by(path).count("/"), folder_governed_by(path), path))
