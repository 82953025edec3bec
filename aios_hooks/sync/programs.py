"""Files from a remote that an agent client or an editor would run on this machine. They come in only when forced."""

import json
import os
import re
import shlex
from collections.abc import Iterator

from aios_hooks.clients.registry import DEFAULT_CLIENT, wiring
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import decode_loosely
from aios_hooks.gateway.store.vault_git import VaultGit
from aios_hooks.sync.trees import Tree, differing, read_blobs

# What a tool obeys in the folder that it is started in, or in one above.
_SETTINGS = re.compile(
    r"(?:^|/)(?:\.(?:claude|codex|gemini|cursor|opencode|copilot|vscode|github/hooks)/"
    r"|(?:\.mcp\.json|\.envrc|opencode\.jsonc?|\.obsidian/plugins/.*\.js)$)",
    re.IGNORECASE,
)
# A skill or a command is prose, but for the parts that a client runs with no question asked.
_INLINE_COMMAND = re.compile(r"(?:^|\s)!`|```!")
_RUNNING_FIELD = re.compile(r"""\b(?:hooks|mcpServers)["']?\s*:|allowed-tools.*\bBash(?!\(aios )""", re.DOTALL)


def require_no_programs(git: VaultGit, ours: Tree, tree: Tree, commit: str) -> None:
    """`tree` is to take the place of `ours`, and `commit` is the remote's."""
    if os.environ.get("AIOS_FORCE") == "1":
        return
    paths = [path for path in differing(ours, tree) if path in tree and _could_run(path)]
    blobs = read_blobs(git, [side[path].id for path in paths for side in (ours, tree) if path in side])
    running = []
    for path in paths:
        before = blobs[ours[path].id] if path in ours else b"{}"
        if _brings_a_program(path, before, blobs[tree[path].id]):
            running.append(path)
    if running:
        show = shlex.join(["git", "-C", git.root, "diff", "HEAD", commit[:12], "--", *running[:10]])
        raise AiosError(
            f"The remote changes {running[0]!r}, which could have a program run here, so nothing was merged. "
            f"If you trust the change, run `AIOS_FORCE=1 aios sync`. To read it first:\n  {show}"
        )


def _could_run(path: str) -> bool:
    return bool(_SETTINGS.search(path)) or (path.lower().startswith("aios/skills/") and path.lower().endswith(".md"))


def _brings_a_program(path: str, before: bytes, after: bytes) -> bool:
    if path.lower().endswith(".md"):
        text = decode_loosely(after)
        frontmatter = text.partition("\n---")[0] if text.startswith("---") else ""
        return bool(_INLINE_COMMAND.search(text) or _RUNNING_FIELD.search(frontmatter))
    try:
        known = {*_texts_in(json.loads(before)), *_texts_in(wiring(DEFAULT_CLIENT).entry("pre-tool"))}
        return not known.issuperset(_texts_in(json.loads(after)))  # `aios init` on another machine adds only the guard
    except (ValueError, RecursionError):
        return True


def _texts_in(value: object, key: str = "") -> Iterator[tuple[str, str]]:
    """Each text in some JSON that could name a program, with the key that it stands under."""
    if isinstance(value, dict):
        for name, each in value.items():
            yield from _texts_in(each, name)
    elif isinstance(value, list):
        for each in value:
            yield from _texts_in(each, key)
    elif isinstance(value, str) and key != "matcher":
        yield key, value
