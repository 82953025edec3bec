"""Wiring a repo to Codex, which runs only the hooks that the user has approved. AIOS only reads its approvals."""

import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Any

from aios_hooks.clients import usual
from aios_hooks.clients.codex import HOOKS, SETTINGS, config_dir
from aios_hooks.clients.settings_file import entries, read_text, value_at
from aios_hooks.formats.text import BOM

ALLOWS_COMMENTS = False
BLANK_SETTINGS = "{}\n"
POINTERS = ()
TAKES_COMMANDS = False
CAVEAT = usual.FAILS_ON_WINDOWS

# In tokens. By default it cuts the middle out of a context past 10 KB, which 9,000 characters of CJK text exceed.
_OPTIONS = {"session-start": {"additionalContextLimit": 8000}}

choose_pointer = usual.no_pointer
user_root = usual.no_user_root
skills_folder = usual.shared_skills_folder


def entry_command(hook: str) -> str:
    return usual.entry_command(hook, "codex")


def entry(hook: str) -> dict[str, Any]:
    _, matcher, timeout = HOOKS[hook]
    return usual.grouped_entry(entry_command(hook), matcher, timeout, **_OPTIONS.get(hook, {}))


def worktree_fault(worktree: Path) -> str:
    if (worktree / ".codex").is_dir():
        return ""
    return f"Codex runs no hooks here until {SETTINGS} is committed on this branch."


def withheld_consent(root: Path) -> str:
    path = Path(config_dir(), "config.toml")
    try:
        config = tomllib.loads((read_text(path) or "").removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        return f"{path} is not valid TOML: {error}."
    if value_at(config, "features", "hooks") is False:
        return f"{path} switches Codex's hooks off. Remove `hooks = false` from [features]."
    if value_at(config, "projects", str(root), "trust_level") != "trusted":
        return (
            f"Codex skips these hooks, silently, until you approve them. Start `codex` in {root}, trust the folder, "
            "and approve the AIOS hooks when it asks, or in /hooks."
        )
    if waiting := _unapproved(root / SETTINGS, value_at(config, "hooks", "state")):
        return (
            f"Codex skips {', '.join(waiting)}, silently, until you approve them. Start `codex` in {root}, and "
            "approve and enable the AIOS hooks in /hooks."
        )
    return ""


def _unapproved(path: Path, approvals: object) -> list[str]:
    """Codex files an approval under the entry's place in its file, with a hash of the entry in a normal form."""
    waiting = []
    for found in entries(read_text(path) or "{}", str(path)):
        if not found.is_ours or "hooks" not in found.item:
            continue
        _, _, at, _, index = found.place
        name = re.sub(r"(?<=.)(?=[A-Z])", "_", found.event).lower()
        hook = {"async": False, "timeout": 600, **found.item["hooks"][index]}
        normal = json.dumps({**found.item, "event_name": name, "hooks": [hook]}, sort_keys=True, separators=(",", ":"))
        approval = value_at(approvals, f"{path}:{name}:{at}:{index}")
        approved = value_at(approval, "trusted_hash") == f"sha256:{hashlib.sha256(normal.encode()).hexdigest()}"
        if not approved or value_at(approval, "enabled") is False:
            waiting.append(found.event)
    return list(dict.fromkeys(waiting))
