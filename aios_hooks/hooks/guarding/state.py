"""What the guard remembers of one agent session: the files that it made, and the calls that keep failing."""

import os
import time

from aios_hooks import machine
from aios_hooks.clients.event import Event
from aios_hooks.formats.hashing import short_hash
from aios_hooks.vault.vault import Vault

_FRESH_SECONDS = 3600
_MAX_CREATED = 200


class GuardState:
    """Losing any of it costs one needless stop or one hint, so it is written without a lock."""

    def __init__(self, event: Event, vault: Vault) -> None:
        self._event = event
        self._folder = f"{vault.state}/guard"

    def has_created(self, path: str) -> bool:
        return bool(time.time() - machine.load_state(self._path("created")).get(path, 0) < _FRESH_SECONDS)

    def before_call(self, created: set[str]) -> None:
        if created:
            known = [*machine.load_state(self._path("created")).items(), *((path, time.time()) for path in created)]
            self._save("created", dict(known[-_MAX_CREATED:]))
        if not os.path.isdir(self._folder):
            return
        failures = machine.load_state(self._path("failures"))
        if failures and self._call() not in failures and self._may_change_things():
            machine.remove(self._path("failures"))

    def count_failure(self) -> int:
        """How often in a row this call has now failed in this way. Times and ids in an error do not make it new."""
        failures = machine.load_state(self._path("failures"))
        error = _fingerprint("".join(character for character in self._event.error[:4000] if not character.isdigit()))
        last_error, count = failures.get(self._call(), ("", 0))
        count = count + 1 if error == last_error else 1
        self._save("failures", {**failures, self._call(): (error, count)})
        return int(count)

    def _path(self, kind: str) -> str:
        # Subagents share their session's files, but each is stuck on its own.
        agent = self._event.agent_id if kind == "failures" else ""
        return f"{self._folder}/{_fingerprint(self._event.session + agent)}.{kind}"

    def _call(self) -> str:
        event = self._event
        return _fingerprint(ascii((event.cwd, event.tool, event.command or event.tool_input)))

    def _may_change_things(self) -> bool:
        event = self._event
        if event.tool != "shell":
            return event.tool in ("write", "edit", "powershell")
        from aios_hooks.guard.steps import only_reads, steps_of

        steps = steps_of(event.command, event.cwd)
        return not steps or not all(map(only_reads, steps))

    def _save(self, kind: str, value: dict[str, object]) -> None:
        try:
            if not os.path.exists(self._path(kind)):
                self._drop_old_sessions()
            machine.save_state(self._path(kind), value)
        except OSError:
            pass

    def _drop_old_sessions(self) -> None:
        for name in machine.names_in(self._folder):
            if time.time() - os.stat(f"{self._folder}/{name}").st_mtime > _FRESH_SECONDS:
                machine.remove(f"{self._folder}/{name}")


def _fingerprint(text: str) -> str:
    return short_hash(ascii(text))
