"""A scope's last seven days on this machine: memory given, calls stopped, and work lost and restored."""

import json
import shlex
import time
from collections import Counter
from collections.abc import Callable
from functools import cache
from typing import Any

from aios_hooks import machine
from aios_hooks.capture import receipts
from aios_hooks.capture.receipts import Receipt, read_receipts
from aios_hooks.formats.clock import instant
from aios_hooks.formats.text import shorten
from aios_hooks.health.hook_account import tokens_added
from aios_hooks.hooks.guarding import stop_log
from aios_hooks.recall.precedents.index import open_index
from aios_hooks.recall.precedents.quoting import title
from aios_hooks.recall.precedents.vetting import Vetting
from aios_hooks.recall.show.receipts import RECENT_DAYS, occasion_in_words
from aios_hooks.snapshots.records import Record, losses
from aios_hooks.vault.layout import Project
from aios_hooks.vault.project_at import project_at
from aios_hooks.vault.vault import Vault

_MAX_ROWS = 200
_MAX_NAMES = 8


class Week:
    """`clean` makes a text fit for the scope's page. Every list is newest first."""

    def __init__(self, vault: Vault, scope: str, clean: Callable[[str], str]) -> None:
        self._vault = vault
        self._scope = scope
        self._clean = clean
        self._start = time.time() - RECENT_DAYS * 86400
        self._since = instant(self._start)
        self._receipts = [each for each in read_receipts(vault, Project(scope)) if each.time >= self._since][::-1]
        self._is_in_scope = cache(self._lies_in_scope)

    def given(self) -> dict[str, Any]:
        given = [each for each in self._receipts if each.occasion not in (receipts.STOP, receipts.SUBAGENT)]
        return {
            "starts": sum(not each.was_called_for for each in given),
            "called_for": sum(each.was_called_for for each in given),
            "latest": [self._receipt(each) for each in given[:_MAX_ROWS]],
            "precedents": self._precedents({item for each in given[:_MAX_ROWS] for item in each.ids}),
            "tokens": sum(tokens_added(self._vault, each, self._since) for each in self._vault.projects(self._scope)),
        }

    def stops(self) -> dict[str, Any]:
        """`by_rule` counts the stops of each of the user's rules. `latest` has those of the built-in rules too."""
        by_rule = Counter(rule for each in self._receipts if each.occasion == receipts.STOP for rule in each.ids)
        stops = [stop for stop in _logged_stops() if stop["time"] >= self._since and self._is_in_scope(stop["cwd"])]
        return {"by_rule": by_rule, "total": len(stops), "latest": [self._stop(stop) for stop in stops[:_MAX_ROWS]]}

    def losses(self) -> list[dict[str, Any]]:
        return [self._loss(record) for record in losses(self._start) if self._is_in_scope(record.root)]

    def _lies_in_scope(self, folder: str) -> bool:
        project = project_at(self._vault, folder)
        return project is not None and project.scope == self._scope

    def _precedents(self, ids: set[str]) -> dict[str, str]:
        """The title and the opening words of each precedent among these ids, unless it may no longer be quoted."""
        described = {}
        for project in self._vault.projects(self._scope):
            if index := open_index(self._vault, project):
                with index:
                    vetting = Vetting(self._vault, project)
                    for precedent in filter(vetting.allows, filter(None, map(index.by_id, ids))):
                        opening = shorten(self._clean(precedent.lines[0][1]), 160)
                        described[precedent.id] = f"From a {self._clean(title(precedent))}: “{opening}”"
        return described

    def _receipt(self, receipt: Receipt) -> dict[str, Any]:
        occasion = occasion_in_words(receipt.occasion)
        return {"time": receipt.time, "occasion": occasion, "cause": self._clean(receipt.cause), "ids": receipt.ids}

    def _stop(self, stop: dict[str, str]) -> dict[str, str]:
        texts = {key: shorten(self._clean(stop[key]), 240) for key in ("call", "reason")}
        return {"time": stop["time"], "verdict": stop["verdict"], **texts}

    def _loss(self, record: Record) -> dict[str, Any]:
        return {
            "time": instant(record.time_ns // 10**9),
            "call": self._clean(record.command),
            "names": [self._clean(name) for name in record.lost[:_MAX_NAMES]],
            "lost": len(record.lost),
            "restored": len(set(record.lost) & set(record.restored)),
            "commands": [shlex.join(["aios", "restore", record.id])],
        }


def _logged_stops() -> list[dict[str, str]]:
    stops = []
    for path in (f"{stop_log.log_path()}.1", stop_log.log_path()):
        for line in machine.read_log(path):
            try:
                stops.append(json.loads(line))
            except ValueError:
                continue  # cut off by a full disk
    return stops[::-1]
