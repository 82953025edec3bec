"""Gemini CLI."""

import os

from aios_hooks import machine

TITLE = "Gemini CLI"
PROGRAMS = ("gemini",)

# Read from the folder that the client starts in, and from the user's home. An entry that is in both fires once.
SETTINGS = ".gemini/settings.json"
LOCAL_SETTINGS = ""
_TOOLS = "run_shell_command|write_file|replace|read_file"
# Matchers are regular expressions, and timeouts are in milliseconds.
HOOKS = {
    "session-start": ("SessionStart", "", 10_000),
    "prompt": ("BeforeAgent", "", 10_000),
    "pre-tool": ("BeforeTool", f"^({_TOOLS}|grep_search|mcp_.*)$", 15_000),
    "tool-failed": ("AfterTool", "^run_shell_command$", 5_000),
    "post-tool": ("AfterTool", f"^({_TOOLS}|mcp_.*)$", 10_000),
    "stop": ("AfterAgent", "", 15_000),
    "session-end": ("SessionEnd", "", 5_000),
}
CONTEXT_BEFORE_TOOL = False
LATE_TRANSCRIPT = False
GUEST_MARKS = ()

SHELL_VARIABLES = ("GEMINI_CLI",)
HOME_VARIABLES = ("GEMINI_CLI_HOME",)
FOLDERS = (".gemini",)
CONTROL_FILES = (SETTINGS,)
HOOK_SWITCHES = ("hooksConfig",)
SECRET_FILES = ("/.gemini/oauth_creds.json",)
INSTRUCTION_FILES = ("GEMINI.md",)


def user_home() -> str:
    return os.environ.get("GEMINI_CLI_HOME") or machine.home()


def config_dir() -> str:
    return f"{user_home()}/.gemini"
