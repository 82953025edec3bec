"""What a hook needs to know of this machine's ingest engine. `ingest/engines/choice.py` writes the choice."""

from aios_hooks import machine
from aios_hooks.formats import fastjson
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def choice_path() -> str:
    return f"{machine.config_dir()}/engine.json"


def has_model(vault: Vault, project: Project) -> bool:
    """Whether a plain `aios ingest` would give the project's digests to a model."""
    return _choice().get("engine", "rules") != "rules" and _vaults_wish(vault, project) != "rules"


def is_automatic(vault: Vault, project: Project) -> bool:
    """Whether the user has agreed to a model reading each session. The yes holds for one engine only."""
    choice = _choice()
    engine = choice.get("engine", "rules")
    return choice.get("auto") is True and engine != "rules" and _vaults_wish(vault, project) in ("", engine)


def _vaults_wish(vault: Vault, project: Project) -> str:
    return str(vault.setting("ingest.engine", project)).strip().lower()


def _choice() -> dict[str, object]:
    """A damaged file counts as no choice here. `aios engine` and `aios doctor` name the damage."""
    try:
        with open(choice_path(), "rb") as file:
            choice = fastjson.loads(file.read().decode())
    except (OSError, ValueError):
        return {}
    return choice if isinstance(choice, dict) else {}
