"""What must not leave the vault with a shared fact."""

import re

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.policy.wall import WALLED, Wall
from aios_hooks.redact.redactor import redact
from aios_hooks.redact.text import REDACTED
from aios_hooks.repo.git import git
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_HOME_PATH = re.compile(r"(?<![\w./-])(?:/home/|/Users/|/root/|[A-Z]:\\Users\\)")
_WIKILINK = re.compile(r"(?<![`\w])\[\[(?:[^\]|]*\|)?(?:[^\]]*/)?([^\]\s][^\]]*)\]\]")


class Privacy:
    def __init__(self, vault: Vault, project: Project) -> None:
        self._project = project
        # A scope may tolerate another's tokens, but the repo's readers were never part of that bargain.
        self._foreign = Wall([scope for scope in vault.scopes if scope.name != project.scope])
        self._machine_paths = [path for path in (machine.home(), vault.root) if len(path) > 1]
        self._identity = [(git(project.checkout, "config", key) or "").strip() for key in ("user.name", "user.email")]

    def public_text(self, fact: Fact) -> str:
        """The fact's words, with paths from the repo's root and no links into the vault."""
        return _WIKILINK.sub(r"\1", fact.text.replace(f"{self._project.checkout}/", ""))

    def require_shareable(self, fact: Fact) -> None:
        if reason := self.objection_to(fact):
            raise AiosError(f"Fact {fact.id} {reason}, so nothing was shared. Reword it with `aios correct {fact.id}`.")

    def objection_to(self, fact: Fact) -> str:
        """Why the fact must stay in the vault; empty if it may go."""
        conditions = (fact.under, fact.before, fact.forbid_command, fact.forbid_text)
        text = "\n".join([self.public_text(fact), *conditions, *(anchor.label for anchor in fact.anchors)])
        if REDACTED in text or redact(text) != text:
            return "holds a secret, or the mark of one"
        if WALLED in text or self._foreign.crossing(self._project.scope, text):
            return "holds a word that is walled into another scope"
        if _HOME_PATH.search(text) or any(path in text for path in self._machine_paths):
            return "holds a path of this machine"
        if any(len(name) > 2 and re.search(rf"(?<!\w){re.escape(name)}(?!\w)", text) for name in self._names(fact)):
            return "holds your name or address"
        return ""

    def _names(self, fact: Fact) -> list[str]:
        return [*self._identity, fact.author]


def is_personal(fact: Fact) -> bool:
    """Whether it is about the user, and not about the work."""
    return layout.area_and_scope(fact.path)[0] == "Context"
