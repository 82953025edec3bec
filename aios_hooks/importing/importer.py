"""What every form of import does: screen, skip what is there already, and keep account."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import Turn, digest_header, parse_turns
from aios_hooks.formats.hashing import short_hash
from aios_hooks.formats.note import Note
from aios_hooks.formats.text import comparable, count
from aios_hooks.gateway.apply import apply
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.notes.titles import file_title
from aios_hooks.gateway.operations import Append, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.redact.redactor import find_secrets, redact
from aios_hooks.redact.text import REDACTED
from aios_hooks.vault import digests
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault


class Importer:
    def __init__(self, transaction: Transaction) -> None:
        self.transaction = transaction
        self.added: Counter[str] = Counter()
        self.skipped: list[dict[str, str]] = []
        self.redacted: list[dict[str, str]] = []  # where in the vault, and what kind of secret stood there
        self.advice: list[str] = []
        self._summaries: dict[str, dict[str, str]] = {}
        self._retired: dict[str, set[str]] = {}
        self._scopes: set[str] = set()

    def summary(self) -> str:
        return ", ".join(count(number, noun) for noun, number in self.added.items()) or "nothing new"

    def skip(self, origin: object, why: str) -> None:
        self.skipped.append({"path": redact(str(origin)), "reason": why})

    @contextmanager
    def item(self, origin: object) -> Iterator[None]:
        """One item's fault is listed, and costs only that item."""
        try:
            yield
        except AiosError as error:
            self.skip(origin, str(error))
        except OSError as error:
            self.skip(origin, error.strerror or "it cannot be read")

    def note(self, area: str, scope: str, name: str, text: str, summary: str = "") -> None:
        """`name` may hold folders. A source whose original has changed is stored again, beside the first."""
        screen = self.transaction.screen(scope)
        parts = [file_title(part) for part in screen.admit(name).split("/")]
        path = f"AIOS/{area}/{scope}/{'/'.join(parts)}.md"
        original, text = text, screen.admit(text)
        secrets = find_secrets(original) if text != original else []
        text = self._without_retired(scope, path, text)
        if self.transaction.exists(path) and self._without_retired(scope, "", self.transaction.read(path)) != text:
            if area != "Sources":
                raise AiosError(f"{path} is there already, with other text.")
            path = f"{path[:-3]} ({short_hash(text, length=6)}).md"
        if not self.transaction.exists(path):
            self.transaction.write(path, text)
            self.redacted += [{"path": f"{path}, line {line}", "kind": kind} for line, kind in secrets]
            self._summaries.setdefault(scope, {})[path] = screen.mask(summary)
            self._count(scope, "source" if area == "Sources" else "note")

    def fact(self, project: Project, evidence: str, **fields: str) -> None:
        provenance = Provenance("import", f"imported from {evidence}")
        outcome = apply(self.transaction, project, validated(Append, fields), provenance)
        if outcome.result == "retired":
            raise AiosError(f"It was corrected or forgotten before, as {outcome.id}.")
        if outcome.result != "unchanged":
            self._count(project.scope, "fact")

    def digest(self, project: Project, name: str, client: str, turns: list[Turn]) -> None:
        """Queue those of `turns`, already screened, that are neither queued nor ingested."""
        path = digests.queue_path(self.transaction.vault, project, name)
        parts = [x for x in digests.queued(self.transaction.vault, project) if digests.session_name(x) == name]
        texts = map(self.transaction.read, {path, digests.archive_path(project, path), *parts})
        known = {turn.id for text in texts for turn in parse_turns(text)}
        if new := [turn.render() for turn in turns if turn.id not in known]:
            self.transaction.write(
                path, (self.transaction.read(path) or digest_header(project.key, client)) + "".join(new)
            )
            if number := "".join(new).count(REDACTED):
                self.redacted.append({"path": path, "kind": count(number, "secret")})
            self._count(project.scope, "digest")

    def finish(self, form: str) -> None:
        for scope, summaries in self._summaries.items():
            list_notes(self.transaction, scope, summaries)
        for scope in sorted(self._scopes):
            self.transaction.log(scope, "import", form)
        if self.added["digest"]:
            self.advice.append("Run `aios ingest`, or /aios-ingest in a session, to turn the digests into facts.")
        self.added = +self.added

    def _count(self, scope: str, noun: str) -> None:
        self.added[noun] += 1
        self._scopes.add(scope)

    def _without_retired(self, scope: str, path: str, text: str) -> str:
        """A forgotten fact must not come back as a bullet of an imported note."""
        if scope not in self._retired:
            facts = read_facts(self.transaction.vault, Project(scope), everything=True, problems=[])
            self._retired[scope] = {comparable(fact.text) for fact in facts if fact.retired}
        if not self._retired[scope]:
            return text
        note = Note(text)
        for fact in reversed(note.facts):
            if comparable(fact.text) in self._retired[scope]:
                del note.lines[slice(*fact.span)]
                if path:
                    self.skip(f"{path}, line {fact.span[0] + 1}", "It was corrected or forgotten before.")
        return "".join(note.lines)


def run_import(vault: Vault, caller: Caller, form: str, work: Callable[[Importer], None], *, dry_run: bool) -> Importer:
    def whole(transaction: Transaction) -> Importer:
        importer = Importer(transaction)
        work(importer)
        importer.finish(form)
        if dry_run:
            transaction.discard()
        return importer

    return write(vault, caller, f"Import {form}", whole, undoable=True)
