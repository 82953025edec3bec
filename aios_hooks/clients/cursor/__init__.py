"""Cursor. This adapter follows its documented payloads, and has not been tried in the real client."""

from aios_hooks import machine

TITLE = "Cursor"
PROGRAMS = ("cursor", "cursor-agent")

SETTINGS = ".cursor/hooks.json"
LOCAL_SETTINGS = ""
_TOOLS = "Shell|Write|Delete|Read|MCP:.*"
# It takes no context at a prompt, for a subagent or after a compaction, so those hooks are left out.
HOOKS = {
    "session-start": ("sessionStart", "", 10),
    "pre-tool": ("preToolUse", f"{_TOOLS}|Grep", 15),
    "tool-failed": ("postToolUseFailure", "", 5),
    "post-tool": ("postToolUse", _TOOLS, 10),
    "stop": ("stop", "", 15),
    "session-end": ("sessionEnd", "", 5),
}
CONTEXT_BEFORE_TOOL = False
LATE_TRANSCRIPT = False
GUEST_MARKS = ("cursor_version",)

SHELL_VARIABLES = ("CURSOR_AGENT",)
HOME_VARIABLES = ()
FOLDERS = (".cursor",)
CONTROL_FILES = (SETTINGS,)
HOOK_SWITCHES = ()
SECRET_FILES = ("/cursor/auth.json",)
INSTRUCTION_FILES = ("AGENTS.md", ".cursorrules")


def config_dir() -> str:
    return f"{machine.home()}/.cursor"
