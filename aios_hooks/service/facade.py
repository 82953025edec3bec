"""The gateway as MCP and Python see it. Every call is routed, then authorized, then carried out, and recorded."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from aios_hooks.background import problems
from aios_hooks.background.problems import describe
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.link_targets import split_wikilink
from aios_hooks.gateway.access import Access, RefusalError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.operations import Append, Correct, Create, Forget, Operation, validated
from aios_hooks.gateway.routing import choices, route_among
from aios_hooks.policy.grants import owner_of
from aios_hooks.recall.search.index_file import SUFFIXES
from aios_hooks.service import call_log, reads
from aios_hooks.service.writes import RIGHT_FOR, submit_governed
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault

_MAX_NAME, _MAX_QUERY = 1000, 4000
_OPERATIONS: dict[str, type[Operation]] = {"append": Append, "correct": Correct, "forget": Forget, "create": Create}
_FIELDS = {"append": ("text", "kind", "to"), "correct": ("id", "text"), "forget": ("id",), "create": ("title", "text")}
# A fault in the vault or the machine names the file at fault, which a client may have no right to know of.
_NAMES_A_FILE = re.compile(r"(?<![\w.])/\w|AIOS/|AGENTS\.md|\.git\b")
_WITHHELD = "AIOS could not serve this call. The vault's owner can see why with `aios status`."


class Service:
    """It keeps nothing between calls, so a grant, a revoke or an edit by hand counts from the next one."""

    def __init__(self, caller: Caller, root: str = "") -> None:
        self.caller, self._root = caller, root

    def projects(self) -> list[dict[str, Any]]:
        with self._call("projects") as call:
            return [{"project": x.key, "rights": list(call.access.rights(x))} for x in call.access.places()]

    def bootstrap(self, project: str, query: str = "") -> str:
        with self._call("bootstrap") as call:
            return reads.bootstrap(call.access, call.readable(project), _bounded("query", query, _MAX_QUERY))

    def search(self, query: str, project: str) -> list[dict[str, Any]]:
        with self._call("search") as call:
            if not _bounded("query", query, _MAX_QUERY).strip():
                raise UsageError("query: it is empty.")
            return reads.passages(call.access, call.readable(project), query)

    def read(self, path: str) -> tuple[str, str]:
        """The note's path and its text."""
        with self._call("read") as call:
            path = _bounded("path", path, _MAX_NAME).strip()
            if path.startswith("[[") and path.endswith("]]"):
                path = split_wikilink(path[2:-2])[0]
            if not path.startswith("AIOS/"):
                path = reads.first_note(call.readable(path))
            elif not path.lower().endswith(SUFFIXES):
                path += ".md"
            if not (owner := owner_of(path)) or "read" not in call.access.rights(owner):
                raise call.nothing_matches("read")
            call.subject = owner.scope
            text = reads.note(call.access, path)
            call.subject = path  # only now is it known to be a note's name, and not words of the client's
            return path, text

    def write(self, project: str, fields: Mapping[str, Any]) -> dict[str, str]:
        with self._call("write") as call:
            operation = _operation(fields)
            call.action = operation.op
            place = call.routed(project, RIGHT_FOR[operation.op])
            outcome = submit_governed(call.access.vault, self.caller, place, operation)
            call.outcome = outcome.result if outcome else "received"
            where = {"id": outcome.id, "path": outcome.path} if outcome else {"id": "", "path": ""}
            return {"result": call.outcome, "project": place.key, **where}

    @contextmanager
    def _call(self, action: str) -> Iterator["_Call"]:
        call = _Call(action)
        try:
            call.access = Access(open_vault(self._root), self.caller)
            yield call
        except Exception as error:
            call.outcome = "refused" if isinstance(error, AiosError) else "failed"
            if self.caller.local or _fit_for_client(error):
                raise
            call.outcome = "failed"
            message, detail = describe("It", error)
            problems.report(f"A call from client {self.caller.client} failed. {message}", detail)
            raise AiosError(_WITHHELD) from None
        finally:
            call_log.record(self.caller.client, call.action, call.subject, call.outcome)


class _Call:
    access: Access

    def __init__(self, action: str) -> None:
        self.action, self.subject, self.outcome = action, "", "ok"

    def readable(self, wanted: str) -> Project:
        place = self.routed(wanted, "read")
        self.access.require("read", place)
        return place

    def routed(self, wanted: str, right: str) -> Project:
        """Only a read is routed loosely: a near miss shows the wrong project's name, but a write would stay there."""
        places = self.access.places()
        readable = [place for place in places if right == "read" and "read" in self.access.rights(place)]
        try:
            place = route_among(self.access.view(), _bounded("project", wanted, _MAX_NAME), places, readable)
        except UsageError as error:
            raise error if self.access.caller.local else RefusalError(str(error)) from None
        if not place:
            raise self.nothing_matches(right)
        self.subject = place.key
        return place

    def nothing_matches(self, right: str) -> AiosError:
        """The same words whether or not what was asked for exists."""
        access = self.access
        known = f" Choose from {choices(places)}." if (places := access.places()) else ""
        if access.caller.local:
            return UsageError(f"No project or note matches that.{known}")
        return RefusalError(
            f"No project or note matches that, among those granted to client {access.caller.client}.{known} "
            + access.remedy("SCOPE/PROJECT", right)
        )


def _operation(fields: Mapping[str, Any]) -> Operation:
    """Some models fill in every argument, so one that is blank, or at its default, counts as not given."""
    if (op := fields.get("op")) not in _OPERATIONS:
        raise UsageError(f"op must be one of {', '.join(_OPERATIONS)}.")
    unset = (("kind", "fact"), ("to", "project"))
    given = {name: value for name, value in fields.items() if name != "op" and value and (name, value) not in unset}
    if extra := given.keys() - _FIELDS[op]:
        raise UsageError(f"{op} takes {', '.join(_FIELDS[op])}, and not {', '.join(sorted(extra))}.")
    return validated(_OPERATIONS[op], {name: "" for name in ("text",) if name in _FIELDS[op]} | given)


def _bounded(name: str, value: str, limit: int) -> str:
    if len(value) > limit:
        raise UsageError(f"{name} is at most {limit:,} characters.")
    return value


def _fit_for_client(error: Exception) -> bool:
    return isinstance(error, RefusalError) or (isinstance(error, AiosError) and not _NAMES_A_FILE.search(str(error)))
