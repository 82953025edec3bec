"""A session's trail on this machine: timestamped file changes and subagents, one tab-separated line each."""

from aios_hooks import machine
from aios_hooks.formats.clock import instant
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.text import one_line
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

BY_SHELL = "by a command"  # after the path of a CHANGE


class Trail:
    def __init__(self, vault: Vault, project: Project, session_key: str) -> None:
        self.path = f"{trails_folder(vault, project)}/{session_key}.log"

    def add(self, action: str, *details: str) -> None:
        """`action` is CHANGE with a path; LAUNCH, COMPLETE or FAILED with a subagent's id; or TOKENS with a number."""
        machine.append_log(self.path, "\t".join([instant(), action, *map(one_line, details)]))

    def rows(self, *actions: str) -> list[list[str]]:
        """Time, action and details."""
        rows = (line.split("\t") for line in machine.read_log(self.path))
        return [row for row in rows if len(row) > 2 and row[1] in actions]

    def changed_by_shell(self) -> list[str]:
        """The files that the session's commands named and changed, in order. No transcript tells of these."""
        return [row[2] for row in self.rows("CHANGE") if row[3:] == [BY_SHELL]]

    def fail_unended_subagents(self) -> None:
        last = {row[2]: row[1] for row in self.rows("LAUNCH", "COMPLETE", "FAILED")}
        for agent, action in last.items():
            if action == "LAUNCH":
                self.add("FAILED", agent, "it never ended")


def trails_folder(vault: Vault, project: Project) -> str:
    return f"{vault.state}/sessions/{short_hash(project.key)}/trails"
