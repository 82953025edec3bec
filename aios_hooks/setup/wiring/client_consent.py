"""Whether Codex or Gemini CLI, as the user has set it up, will run a repo's hooks. AIOS only reads these settings."""

import hashlib
import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from aios_hooks.clients import codex, gemini
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import BOM
from aios_hooks.setup.launcher import is_entry_command
from aios_hooks.setup.wiring.hook_entries import entries, load_settings
from aios_hooks.setup.wiring.repo_files import read_text


def withheld_consent(client: str, root: Path) -> str:
    """Why the client would skip the hooks, and what the user can do about it. Empty when it will run them."""
    try:
        return {"codex": _codex, "gemini": _gemini}[client](root) if client != "claude" else ""
    except (AiosError, OSError) as error:
        return str(error)


def _codex(root: Path) -> str:
    path = Path(codex.config_dir(), "config.toml")
    try:
        config = tomllib.loads((read_text(path) or "").removeprefix(BOM))
    except tomllib.TOMLDecodeError as error:
        return f"{path} is not valid TOML: {error}."
    if _at(config, "features", "hooks") is False:
        return f"{path} switches Codex's hooks off. Remove `hooks = false` from [features]."
    if _at(config, "projects", str(root), "trust_level") != "trusted":
        return (
            f"Codex skips these hooks, silently, until you approve them. Start `codex` in {root}, trust the folder, "
            "and approve the AIOS hooks when it asks, or in /hooks."
        )
    if waiting := _unapproved(root / codex.SETTINGS, _at(config, "hooks", "state")):
        return (
            f"Codex skips {', '.join(waiting)}, silently, until you approve them. Start `codex` in {root}, and "
            "approve and enable the AIOS hooks in /hooks."
        )
    return ""


def _unapproved(path: Path, approvals: object) -> list[str]:
    """Codex files an approval under the entry's place in its file, with a hash of the entry in a normal form."""
    waiting = []
    for (_, event, at, _, index), group, command in entries(read_text(path) or "{}", str(path)):
        if is_entry_command(command):
            name = re.sub(r"(?<=.)(?=[A-Z])", "_", str(event)).lower()
            entry = {"async": False, "timeout": 600, **group["hooks"][index]}
            normal = json.dumps({**group, "event_name": name, "hooks": [entry]}, sort_keys=True, separators=(",", ":"))
            approval = _at(approvals, f"{path}:{name}:{at}:{index}")
            approved = _at(approval, "trusted_hash") == f"sha256:{hashlib.sha256(normal.encode()).hexdigest()}"
            if not approved or _at(approval, "enabled") is False:
                waiting.append(str(event))
    return waiting


def _gemini(root: Path) -> str:
    """A folder that it has not asked about yet is no fault: it asks, or refuses to start."""
    for path in (root / gemini.SETTINGS, Path(gemini.user_home(), gemini.SETTINGS)):
        switches = _at(load_settings(read_text(path) or "{}", str(path)), "hooksConfig")
        if _at(switches, "enabled") is False:
            return f"{path} switches Gemini CLI's hooks off. Remove hooksConfig.enabled."
        disabled = _at(switches, "disabled")
        for name in (options["name"] for options in gemini.OPTIONS.values()):
            if isinstance(disabled, list) and name in disabled:
                return f"{path} disables {name}. Run `/hooks enable {name}` in Gemini CLI."
    path = Path(gemini.user_home(), ".gemini/trustedFolders.json")
    folders = load_settings(read_text(path) or "{}", str(path))
    nearest = next(filter(None, (_at(folders, os.fspath(folder)) for folder in (root, *root.parents))), None)
    if nearest == "DO_NOT_TRUST":
        return f"Gemini CLI runs no hooks in {root}, which you told it not to trust. Change that with /permissions."
    return ""


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value
