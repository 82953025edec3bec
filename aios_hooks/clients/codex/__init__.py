"""Codex."""

import os

from aios_hooks import machine

TITLE = "Codex"
PROGRAMS = ("codex",)

SETTINGS = ".codex/hooks.json"
LOCAL_SETTINGS = ""
# A change to an entry voids its approval for every user, so these are not to be tuned.
HOOKS = {
    "session-start": ("SessionStart", "", 10),
    "prompt": ("UserPromptSubmit", "", 10),
    "pre-tool": ("PreToolUse", "Bash|apply_patch", 15),
    "pre-mcp-tool": ("PreToolUse", "^mcp__", 15),
    "post-tool": ("PostToolUse", "Bash|apply_patch", 10),
    "pre-compact": ("PreCompact", "", 15),
    "subagent-start": ("SubagentStart", "", 10),
    "subagent-stop": ("SubagentStop", "", 10),
    "stop": ("Stop", "", 15),
    "session-end": ("SessionEnd", "", 3),  # the most that it allows
}
CONTEXT_BEFORE_TOOL = False
LATE_TRANSCRIPT = False
GUEST_MARKS = ()

SHELL_VARIABLES = ("CODEX_THREAD_ID", "CODEX_SANDBOX")
HOME_VARIABLES = ("CODEX_HOME",)
FOLDERS = (".codex",)
CONTROL_FILES = (SETTINGS, ".codex/config.toml")
HOOK_SWITCHES = ()
SECRET_FILES = ("/.codex/auth.json",)
INSTRUCTION_FILES = ("AGENTS.override.md", "AGENTS.md")


def config_dir() -> str:
    return os.environ.get("CODEX_HOME") or f"{machine.home()}/.codex"
