"""Letting Claude Code's agent run a command with no prompt. The client itself refuses a line that does more."""

from pathlib import Path


def local_rules(commands: list[str]) -> list[str]:
    return [f"Bash({command} *)" for command in commands]


def user_files(commands: list[str]) -> dict[Path, bytes]:
    return {}
