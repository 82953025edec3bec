"""OpenCode. It has no hook entries, so a plugin of ours calls the hooks."""

import os

from aios_hooks import machine

TITLE = "OpenCode"
PROGRAMS = ("opencode",)

SETTINGS = ".opencode/plugins/aios.js"
LOCAL_SETTINGS = ""
# The plugin decides when each is called, and how long it may take.
HOOKS = {
    "session-start": ("chat.message", "", 0),
    "prompt": ("chat.message", "", 0),
    "pre-tool": ("tool.execute.before", "", 0),
    "post-tool": ("tool.execute.after", "", 0),
    "pre-compact": ("experimental.session.compacting", "", 0),
    "subagent-start": ("chat.message", "", 0),
    "subagent-stop": ("session.idle", "", 0),
    "stop": ("session.idle", "", 0),
    "session-end": ("dispose", "", 0),
}
CONTEXT_BEFORE_TOOL = False
LATE_TRANSCRIPT = False
GUEST_MARKS = ()

SHELL_VARIABLES = ("OPENCODE",)
HOME_VARIABLES = ("XDG_DATA_HOME", "OPENCODE_DB")
FOLDERS = (".opencode",)
CONTROL_FILES = (SETTINGS,)
HOOK_SWITCHES = ()
SECRET_FILES = ("/opencode/auth.json",)
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md")


def config_dir() -> str:
    data = os.environ.get("XDG_DATA_HOME") or f"{machine.home()}/.local/share"
    return f"{data}/opencode"


def database_path() -> str:
    return os.path.join(config_dir(), os.environ.get("OPENCODE_DB") or "opencode.db")
