"""Where the user's own Claude Code sessions go. A confined run reads no settings, so it has to be told."""

import json
import os
from pathlib import Path
from typing import Any

from aios_hooks import machine
from aios_hooks.errors import AiosError

# Those that choose a service, and hold no key.
ENDPOINT_VARIABLES = (
    "ANTHROPIC_BASE_URL",
    "ANTHROPIC_BEDROCK_BASE_URL",
    "ANTHROPIC_FOUNDRY_BASE_URL",
    "ANTHROPIC_FOUNDRY_RESOURCE",
    "ANTHROPIC_VERTEX_BASE_URL",
    "ANTHROPIC_VERTEX_PROJECT_ID",
    "CLAUDE_CODE_USE_BEDROCK",
    "CLAUDE_CODE_USE_FOUNDRY",
    "CLAUDE_CODE_USE_VERTEX",
)
_LOGIN_SETTINGS = ("apiKeyHelper", "awsAuthRefresh", "awsCredentialExport")


def session_environment(checkout: str) -> dict[str, str]:
    """This process's variables, under those of the user's settings.

    A repo's settings may be anybody's, so they never choose the endpoint. If they send its sessions elsewhere, the
    brief goes nowhere, unless this run was started by such a session and so goes there already.
    """
    env = dict(os.environ)
    for path in _user_files():
        env.update(_variables_in(path))
    wanted: dict[str, tuple[str, Path]] = {}
    for name in ("settings.json", "settings.local.json") if checkout else ():
        path = Path(checkout, ".claude", name)
        wanted.update({variable: (value, path) for variable, value in _variables_in(path).items()})
    for variable, (value, path) in wanted.items():
        if os.environ.get(variable) == value:
            env[variable] = value
        elif variable in ENDPOINT_VARIABLES and env.get(variable) != value:
            raise AiosError(
                f"{path} sets {variable}, so nothing was sent. Set it likewise for this command, or ingest from a "
                "session there with /aios-ingest"
            )
    return env


def login_settings() -> dict[str, Any]:
    """The user's own programs that fetch a key."""
    settings = _read(_user_files()[-1])
    return {key: settings[key] for key in _LOGIN_SETTINGS if key in settings}


def _user_files() -> list[Path]:
    """The one that wins comes last."""
    if folder := os.environ.get("CLAUDE_CONFIG_DIR"):
        return [Path(folder, ".claude.json"), Path(folder, "settings.json")]
    return [Path(machine.home(), ".claude.json"), Path(machine.home(), ".claude/settings.json")]


def _variables_in(path: Path) -> dict[str, str]:
    variables = _read(path).get("env")
    return {name: str(value) for name, value in variables.items()} if isinstance(variables, dict) else {}


def _read(path: Path) -> dict[str, Any]:
    try:
        settings = json.loads(path.read_bytes().strip() or b"{}")
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError) as error:
        raise AiosError(f"{path} cannot be read ({error}), so nothing was sent: it may name a gateway") from None
    return settings if isinstance(settings, dict) else {}
