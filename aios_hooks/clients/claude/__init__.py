"""Claude Code."""

import os

from aios_hooks import machine

TITLE = "Claude Code"
PROGRAMS = ("claude",)

SETTINGS = ".claude/settings.json"
# Started in a subfolder, the client reads only this file's hooks. An entry that is in both still fires once.
LOCAL_SETTINGS = ".claude/settings.local.json"
_TOOLS = "Bash|PowerShell|Monitor|Write|Edit|MultiEdit|NotebookEdit|Read"
# Cursor and Copilot CLI run these entries too, and match them against their own names for tools.
_GUESTS_TOOLS = "Shell|Delete|MCP:.*|.+-.+"
HOOKS = {
    "session-start": ("SessionStart", "", 10),
    "prompt": ("UserPromptSubmit", "", 10),
    "pre-tool": ("PreToolUse", f"^({_TOOLS}|Grep|mcp__.*|{_GUESTS_TOOLS})$", 15),
    "tool-failed": ("PostToolUseFailure", "", 5),
    "post-tool": ("PostToolUse", f"^({_TOOLS}|mcp__.*|{_GUESTS_TOOLS})$", 10),
    "pre-compact": ("PreCompact", "", 15),
    "subagent-start": ("SubagentStart", "", 10),
    "subagent-stop": ("SubagentStop", "", 10),
    "stop": ("Stop", "", 15),
    "session-end": ("SessionEnd", "", 5),
}
CONTEXT_BEFORE_TOOL = True
LATE_TRANSCRIPT = False
GUEST_MARKS = ()

SHELL_VARIABLES = ("CLAUDECODE",)
HOME_VARIABLES = ("CLAUDE_CONFIG_DIR",)
FOLDERS = (".claude",)
CONTROL_FILES = (SETTINGS, LOCAL_SETTINGS)
HOOK_SWITCHES = ("disableAllHooks",)
SECRET_FILES = ("/.claude/.credentials.json",)
INSTRUCTION_FILES = ("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")


def config_dir() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or f"{machine.home()}/.claude"


def folder_name(path: str) -> str:
    """The name under which it files what it keeps about a folder. Several folders may share one."""
    return "".join(x if x.isascii() and x.isalnum() else "-" for x in path)


def plugin_folders() -> tuple[str, str]:
    """Where the client keeps the AIOS plugin's environment, and its source."""
    return f"{config_dir()}/plugins/data/aios-aios", f"{config_dir()}/plugins/cache/aios/aios"
