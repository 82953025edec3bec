"""Letting Gemini CLI's agent run a command with no prompt. A repo has no private settings, so a policy does it."""

import json
from pathlib import Path

from aios_hooks.clients.gemini import config_dir

_POLICY = """\
# Written by `aios wire`, and removed by `aios unwire`.
[[rule]]
toolName = "run_shell_command"
commandPrefix = {commands}
decision = "allow"
priority = 0  # any rule of your own comes first
"""


def local_rules(commands: list[str]) -> list[str]:
    return []


def user_files(commands: list[str]) -> dict[Path, bytes]:
    return {Path(config_dir(), "policies/aios.toml"): _POLICY.format(commands=json.dumps(commands)).encode()}
