"""What this machine remembers of a project's backlog between runs: batches set aside, and how far `--again` got.

A batch that is set aside stays where it was, unread. Only the engine that failed on it passes it over.
"""

from typing import Any

from aios_hooks import machine
from aios_hooks.formats.clock import instant
from aios_hooks.formats.hashing import short_hash
from aios_hooks.ingest.engines.call import Engine
from aios_hooks.ingest.queue.batch import Batch
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


def set_aside(vault: Vault, batch: Batch, engine: Engine, reasons: list[str]) -> None:
    ids = set(batch.turn_ids)
    others = [each for each in _load(vault, batch.project).get("aside", []) if ids.isdisjoint(each["turns"])]
    entry = {"time": instant(), "engine": engine.name, "identity": engine.identity, "reasons": reasons}
    _update(vault, batch.project, aside=[*others[-500:], {**entry, "turns": batch.turn_ids}])


def aside_turns(vault: Vault, project: Project, engine: Engine) -> set[str]:
    entries = _load(vault, project).get("aside", [])
    return {turn_id for each in entries if each["identity"] == engine.identity for turn_id in each["turns"]}


def aside_batches(vault: Vault, waiting: Batch) -> list[dict[str, Any]]:
    """The batches that were set aside and still wait, each with its `time`, `engine`, `reasons` and `digests`."""
    return [
        {**{key: each[key] for key in ("time", "engine", "reasons")}, "digests": [x.path for x in left]}
        for each in _load(vault, waiting.project).get("aside", [])
        if (left := waiting.only(set(each["turns"])).digests)
    ]


def reread_turns(vault: Vault, project: Project, engine: Engine) -> set[str]:
    identity, turns = _load(vault, project).get("reread", ("", []))
    return set(turns) if identity == engine.identity else set()


def save_reread(vault: Vault, project: Project, engine: Engine, turn_ids: set[str]) -> None:
    _update(vault, project, reread=(engine.identity, sorted(turn_ids)))


def _update(vault: Vault, project: Project, **values: object) -> None:
    machine.save_state(_path(vault, project), {**_load(vault, project), **values})


def _load(vault: Vault, project: Project) -> dict[str, Any]:
    return machine.load_state(_path(vault, project))


def _path(vault: Vault, project: Project) -> str:
    return f"{vault.state}/ingest/backlog/{short_hash(project.key)}"
