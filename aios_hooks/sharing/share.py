"""Sharing facts, and saying which are worth it. Only the repo's files change, and nothing is committed."""

import copy
import difflib
import os
import stat
from dataclasses import dataclass
from pathlib import Path

from aios_hooks import machine
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable, encode_like, lines_of, one_line
from aios_hooks.instructions import shared
from aios_hooks.instructions.files import folder_governed_by, instruction_files, read_in_checkout
from aios_hooks.instructions.statements import statements_in
from aios_hooks.policy.committed_links import refuse_committed_link
from aios_hooks.recall.show.labels import check_facts
from aios_hooks.repo.git import git
from aios_hooks.sharing.privacy import Privacy, is_personal
from aios_hooks.sharing.target import clients_that_miss, file_for
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

_WORTH_SHARING = ("rule", "decision", "gotcha")


@dataclass(frozen=True)
class Suggestion:
    id: str
    text: str
    reason: str


class Sharing:
    """The repo's instruction files in memory. `add` changes them there, and `save` writes them."""

    def __init__(self, vault: Vault, project: Project) -> None:
        if not project.checkout:
            raise UsageError("Facts are shared through a repo's own files. Run this in a wired repo.")
        self._vault = vault
        self._project = project
        self._privacy = Privacy(vault, project)
        self._facts = {fact.id: fact for fact in read_facts(vault, project, everything=True)}
        self._before = {path: read_in_checkout(project.checkout, path) for path in instruction_files(project.checkout)}
        self._texts = dict(self._before)

    def add(self, fact_id: str) -> None:
        """Bring the files up to date with a fact: its latest wording goes in, and a forgotten one comes out."""
        fact = self._latest(fact_id.strip().removeprefix("^"))
        lineage = self._lineage(fact)
        if fact.is_wrong:
            self._withdraw(fact, lineage)
            return
        self._require_shareable(fact)
        target = file_for(fact.under, self._texts)
        self._require_writable(target)
        for path, text in self._texts.items():
            if path != target:
                self._texts[path] = shared.without_facts(text, path, lineage)
        public = copy.copy(fact)
        public.text = self._privacy.public_text(fact)
        text = self._texts.get(target, "")
        self._texts[target] = shared.with_fact(text, target, public, folder_governed_by(target), in_place_of=lineage)

    @property
    def changed(self) -> list[str]:
        return [path for path, text in self._texts.items() if text != self._before.get(path, "")]

    def diff(self) -> str:
        lines: list[str] = []
        for path in self.changed:
            before, after = lines_of(self._before.get(path, "")), lines_of(self._texts[path])
            lines += difflib.unified_diff(before, after, f"a/{path}", f"b/{path}", n=1)
        return "\n".join(line.rstrip() for line in lines)

    def remarks(self) -> list[str]:
        return [remark for path in self.changed for remark in clients_that_miss(path, self._texts)]

    def save(self) -> None:
        for path in self.changed:
            full_path = os.path.join(self._project.checkout, path)
            machine.remove_temporaries(full_path)
            if path not in self._before:
                machine.write_atomically(full_path, self._texts[path].encode(), 0o666)
                continue
            with open(full_path, "rb") as file:
                data = encode_like(self._texts[path], file.read())
            machine.write_atomically(full_path, data, stat.S_IMODE(os.stat(full_path).st_mode), exact=True)

    def suggestions(self) -> list[Suggestion]:
        """Shared facts that have changed since, and then current ones that a teammate's agent would want."""
        in_files = self._shared_ids()
        suggestions = []
        for fact_id in sorted(in_files.intersection(self._facts)):
            latest = self._latest(fact_id)
            if latest.is_wrong:
                suggestions.append(Suggestion(latest.id, latest.text, "forgotten since it was shared"))
            elif latest.id not in in_files:
                suggestions.append(Suggestion(latest.id, latest.text, "corrected since it was shared"))
        settled = in_files | {suggestion.id for suggestion in suggestions}
        fresh = [fact for fact in self._worth_sharing() if fact.id not in settled]
        return suggestions + [Suggestion(fact.id, fact.text, fact.kind) for fact in fresh]

    def _worth_sharing(self) -> list[Fact]:
        said = {comparable(each.text) for path, text in self._texts.items() for each in statements_in(text, path)}
        facts = [
            fact
            for fact in self._facts.values()
            if fact.is_current and fact.path == self._project.note and fact.kind in _WORTH_SHARING
        ]
        checks = check_facts(self._vault, self._project, facts)
        return [
            fact
            for fact in facts
            if checks.get(fact.id, "ok") == "ok"
            and comparable(fact.text) not in said
            and not self._privacy.objection_to(fact)
        ]

    def _shared_ids(self) -> set[str]:
        return {fact.id for path, text in self._texts.items() for fact in shared.shared_facts(text, path)}

    def _latest(self, fact_id: str) -> Fact:
        if fact_id not in self._facts:
            raise AiosError(f"No fact in {self._project.key} has the id {one_line(fact_id)[:40]!r}. See `aios facts`.")
        unvisited = dict(self._facts)
        fact = unvisited.pop(fact_id)
        while fact.retired and fact.successor in unvisited:
            fact = unvisited.pop(fact.successor)
        return fact

    def _lineage(self, fact: Fact) -> set[str]:
        """Its id, and those of the facts that it has taken the place of."""
        ids = {fact.id}
        while earlier := {each.id for each in self._facts.values() if each.successor in ids} - ids:
            ids |= earlier
        return ids

    def _withdraw(self, fact: Fact, lineage: set[str]) -> None:
        if lineage.isdisjoint(self._shared_ids()):
            raise AiosError(f"Fact {fact.id} was forgotten, and is not in the repo's files either.")
        self._texts = {path: shared.without_facts(text, path, lineage) for path, text in self._texts.items()}

    def _require_shareable(self, fact: Fact) -> None:
        if fact.is_proposed:
            raise AiosError(f"Fact {fact.id} is only proposed. Accept it first: aios review --accept {fact.id}")
        if is_personal(fact):
            raise AiosError(f"Fact {fact.id} is in your own profile. If it holds for the team, log it in the project.")
        self._privacy.require_shareable(fact)
        state = check_facts(self._vault, self._project, [fact]).get(fact.id, "ok")
        if state != "ok":
            raise AiosError(
                f"The code behind fact {fact.id} is {state} here, so `aios check` would fail at once. "
                f"Correct it, or if it still holds run `aios review --confirm {fact.id}`."
            )

    def _require_writable(self, path: str) -> None:
        """A new file must not be written through something that a cloned repo has put in its place."""
        checkout = self._project.checkout
        refuse_committed_link(Path(checkout), Path(checkout, path))
        if path in self._before:
            return
        if os.path.lexists(os.path.join(checkout, path)) or git(checkout, "check-ignore", "--", path):
            raise AiosError(f"Git ignores {path}, or it is no plain file, so teammates would not get it.")
