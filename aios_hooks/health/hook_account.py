"""What a project's hooks have done lately on this machine."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.capture.trail import Trail, trails_folder
from aios_hooks.formats.clock import instant
from aios_hooks.hooks.account import last_runs_folder
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def last_runs(vault: Vault, project: Project) -> list[dict[str, str]]:
    folder = last_runs_folder(vault, project)
    runs = []
    for hook in machine.names_in(folder):
        seconds, _, did = "".join(machine.read_log(f"{folder}/{hook}")).partition(" ")
        if seconds.isascii() and seconds.isdigit() and len(seconds) < 12:
            runs.append({"hook": hook, "time": instant(int(seconds)), "did": did.strip()})
    return runs


def last_session(vault: Vault, project: Project) -> dict[str, Any] | None:
    """From the trail that was written to last. Tokens are estimated, at four bytes each."""
    paths = sorted(Path(trails_folder(vault, project)).glob("*.log"), key=os.path.getmtime)
    if not paths:
        return None
    trail = Trail(vault, project, paths[-1].stem)
    subagents = {row[2]: row[1] for row in trail.rows("LAUNCH", "COMPLETE", "FAILED")}
    return {
        "tokens": sum(int(row[2]) for row in trail.rows("TOKENS") if row[2].isdecimal()),
        "files_changed": len({row[2] for row in trail.rows("CHANGE")}),
        "subagents": dict(Counter(subagents.values())),
        "trail": trail.path,
    }


def tokens_added(vault: Vault, project: Project, since: str) -> int:
    """About how many tokens the hooks have added to the project's sessions since that instant."""
    trails = [Trail(vault, project, path.stem) for path in Path(trails_folder(vault, project)).glob("*.log")]
    rows = [row for trail in trails for row in trail.rows("TOKENS")]
    return sum(int(row[2]) for row in rows if row[0] >= since and row[2].isdecimal())
