"""aios.toml: every setting with its default, and the reading of the file."""

from aios_hooks.errors import AiosError
from aios_hooks.formats.text import composed, lines_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

FORMAT_VERSION = 1
_MAX_LENGTH = 256 << 10
_MAX_DOTS = 200

DEFAULTS: "dict[str, Any]" = {
    "load": "core",
    "hooks.start": True,
    "hooks.prompt": True,
    "hooks.clock": True,
    "hooks.files": True,
    "hooks.trail": True,
    "hooks.checkpoint": True,
    "hooks.subagents": True,
    "hooks.commit": True,
    "digest.enabled": True,
    "digest.excerpts": True,
    "guard.rules": [],
    "facts.overlap": 0.6,
    "ingest.daily_calls": 30,
    "ingest.daily_usd": 0.5,
    "ingest.engine": "",
    "ingest.max_brief": 60_000,
    "ingest.max_calls": 20,
    "ingest.max_digests": 20,
    "ingest.max_facts": 120,
    "ingest.max_seconds": 900,
    "ingest.max_turns": 4,
    "ingest.max_usd": 1.0,
    "ingest.recent_work": 20,
    "precedents.enabled": True,
    "schedule.enabled": True,
    "snapshots.enabled": True,
    "snapshots.max_days": 14,
    "snapshots.max_file_mb": 10.0,
    "snapshots.max_total_mb": 500.0,
    "sync.pull_at_start": False,
    "sync.push_at_end": False,
}
CHOICES: dict[str, tuple[str, ...]] = {"load": ("core", "routed")}


def parse_settings(text: str, name: str) -> "dict[str, Any]":
    """`format`; `values`, by dotted key, for the vault ("") and each `[project."scope/name"]`; and `unknown` keys."""
    import tomllib

    lines = [line.rstrip("\r\n") for line in lines_of(text)]
    # The parser's time and memory grow with the square of a dotted key's length.
    if len(text) > _MAX_LENGTH or any(line.count(".") > _MAX_DOTS for line in lines):
        raise AiosError(f"{name} is over the limit of 256 KB, or of {_MAX_DOTS} dots in a line. Shorten it.")
    try:
        document = {key.lower(): value for key, value in tomllib.loads("\n".join(lines) + "\n").items()}
    except (ValueError, RecursionError) as error:
        raise AiosError(f"{name} is not valid TOML: {error}.") from None
    version = document.pop("format", None)
    if type(version) is not int or version < 1:
        raise AiosError(
            f"{name} must begin with its format version. Put `format = {FORMAT_VERSION}` on its first line."
        )
    if version > FORMAT_VERSION:
        raise AiosError(
            f"This vault has format {version}, and this AIOS reads formats up to {FORMAT_VERSION}. Upgrade AIOS."
        )
    projects = document.pop("project", {})
    if not isinstance(projects, dict) or not all(isinstance(table, dict) for table in projects.values()):
        raise AiosError(f'{name}: a project\'s settings go under [project."scope/name"].')
    unknown: list[str] = []
    values: dict[str, dict[str, Any]] = {}
    for owner, table in {**projects, "": document}.items():
        values.setdefault(composed(owner).lower(), {}).update(_flatten(table, "", name, unknown))
    return {"format": version, "values": values, "unknown": unknown}


def _flatten(table: "dict[str, Any]", prefix: str, name: str, unknown: list[str]) -> "dict[str, Any]":
    flat = {}
    for part, value in table.items():
        key = prefix + part.lower().replace("-", "_")
        if key in DEFAULTS:
            _check(key, value, name)
            flat[key] = value
        elif isinstance(value, dict) and key.count(".") < 8:
            flat.update(_flatten(value, key + ".", name, unknown))
        else:
            unknown.append(key)  # not an error: a teammate's newer AIOS may know it
    return flat


def _check(key: str, value: object, name: str) -> None:
    wanted = type(DEFAULTS[key])
    if type(value) is not wanted and not (wanted is float and type(value) is int):
        words = {bool: "true or false", int: "a whole number", float: "a number", str: "quoted text", list: "a list"}
        raise AiosError(f"{name}: {key} must be {words.get(wanted, 'a table')}, not {value!r}.")
    if isinstance(value, int | float) and not value >= 0:  # nor nan, which no cap would ever reach
        raise AiosError(f"{name}: {key} cannot be negative, and must be a number.")
    if key in CHOICES and value not in CHOICES[key]:
        raise AiosError(f"{name}: {key} must be one of {', '.join(CHOICES[key])}, not {value!r}.")
