"""The Python API. It offers what the MCP tools do, under the same names."""

import os
from dataclasses import replace
from typing import Any, Literal

from aios_hooks.gateway.caller import command_line, named_client
from aios_hooks.gateway.operations import Kind, Target
from aios_hooks.service.facade import Service


class Memory:
    """A vault, as a script sees it. Every refusal is an `AiosError`, and writes nothing.

    With no `client` it has the command line's rights; with one, only what `aios grant` gave that client.
    `vault` is by default the one that the command line uses.
    """

    def __init__(self, client: str | None = None, *, vault: str | os.PathLike[str] | None = None) -> None:
        local = replace(command_line(), client="python", person=False)
        caller = local if client is None else named_client(client, model=local.model)
        self._service = Service(caller, "" if vault is None else os.path.abspath(os.path.expanduser(vault)))

    def projects(self) -> list[dict[str, Any]]:
        """The scopes and projects within reach, each as `project` and `rights`."""
        return self._service.projects()

    def bootstrap(self, project: str, query: str = "") -> str:
        """The project's memory as an agent is given it, with the passages that bear on `query`."""
        return self._service.bootstrap(project, query)

    def search(self, query: str, project: str) -> list[dict[str, Any]]:
        """Up to ten passages, best first, each with `path` and `text`."""
        return self._service.search(query, project)

    def read(self, path: str) -> str:
        """A note, by its path in the vault or by its project, with only the facts that stand."""
        return self._service.read(path)[1]

    def write(
        self,
        project: str,
        op: Literal["append", "correct", "forget", "create"],
        text: str = "",
        *,
        id: str = "",
        title: str = "",
        kind: Kind = "fact",
        to: Target = "project",
    ) -> dict[str, str]:
        """Make one change. Returns `result`, `project`, `id` and `path`."""
        return self._service.write(project, {"op": op, "text": text, "id": id, "title": title, "kind": kind, "to": to})
