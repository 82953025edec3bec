"""GitHub Copilot CLI."""

import os

from aios_hooks import machine

TITLE = "Copilot CLI"
PROGRAMS = ("copilot",)

SETTINGS = ".github/hooks/aios.json"
LOCAL_SETTINGS = ""
# Under Claude Code's names for the events, it sends the very payloads that it sends to Claude Code's entries.
# An MCP tool may have any name, so no entry has a matcher.
HOOKS = {
    "session-start": ("SessionStart", "", 10),
    "prompt": ("UserPromptSubmit", "", 10),
    "pre-tool": ("PreToolUse", "", 15),
    "tool-failed": ("PostToolUseFailure", "", 5),
    "post-tool": ("PostToolUse", "", 10),
    "subagent-start": ("SubagentStart", "", 10),
    "subagent-stop": ("SubagentStop", "", 10),
    "stop": ("Stop", "", 15),
    "session-end": ("SessionEnd", "", 5),
}
CONTEXT_BEFORE_TOOL = True
LATE_TRANSCRIPT = True
GUEST_MARKS = ("COPILOT_PROJECT_DIR",)

SHELL_VARIABLES = ("COPILOT_CLI",)
HOME_VARIABLES = ("COPILOT_HOME",)
FOLDERS = (".github/hooks",)
CONTROL_FILES = (SETTINGS, ".copilot/config.json", ".copilot/settings.json")
HOOK_SWITCHES = ("disableAllHooks", "trustedFolders")
SECRET_FILES = ()
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md", ".github/copilot-instructions.md")


def config_dir() -> str:
    return os.environ.get("COPILOT_HOME") or f"{machine.home()}/.copilot"
