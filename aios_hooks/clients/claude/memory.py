"""The notes that Claude Code keeps by itself about a repo. They are read, and never changed."""

import re
from pathlib import Path

from aios_hooks.clients import claude
from aios_hooks.formats.note import header_end
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_MAX_FILES = 50
_MAX_BYTES = 25_000


def client_memory(vault: Vault, project: Project) -> list[str]:
    """The text of each, the index first and then the latest."""
    if not vault.setting("digest.excerpts", project):  # the user keeps conversations out of the vault
        return []
    own = {_folder_name(x.path) for x in vault.repos if (x.scope, x.name) == (project.scope, project.name)}
    # `a.b` and `a-b` share a folder there, and then its notes may be about the other.
    own -= {_folder_name(x.path) for x in vault.repos if (x.scope, x.name) != (project.scope, project.name)}
    texts: list[str] = []
    for name in sorted(own):
        try:
            files = Path(claude.config_dir(), "projects", name, "memory").glob("*.md")
            plain = [file for file in files if file.is_file() and not file.is_symlink()]
            for file in sorted(plain, key=lambda x: (x.name != "MEMORY.md", -x.stat().st_mtime))[:_MAX_FILES]:
                texts.append(_body(file))
        except OSError:
            continue  # it is only a help, and the digests are still worth a plan
    return texts


def _body(file: Path) -> str:
    with file.open("rb") as stream:
        data = stream.read(_MAX_BYTES)
    lines = data.decode("utf-8-sig", "replace").splitlines()
    return "\n".join(lines[header_end(lines) : -1 if len(data) == _MAX_BYTES else None])


def _folder_name(path: str) -> str:
    return re.sub(r"[^A-Za-z0-9]", "-", path)
