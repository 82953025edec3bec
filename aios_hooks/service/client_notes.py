"""The notes that clients create. Each is new, and its header says who wrote it."""

from itertools import count

from aios_hooks.formats.clock import today
from aios_hooks.formats.note import Note
from aios_hooks.formats.text import comparable
from aios_hooks.gateway.access import RefusalError
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.notes.titles import file_title, is_loaded_unasked
from aios_hooks.gateway.operations import Create, Outcome
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.policy.grants import notes_folder
from aios_hooks.vault.layout import Project


def create(transaction: Transaction, place: Project, operation: Create, *, renumber: bool) -> Outcome:
    """With `renumber`, a title that is taken gets a number, where a refusal would tell that it is taken."""
    screen, folder = transaction.screen(place.scope), notes_folder(place)
    title = file_title(screen.admit(operation.title))
    text = screen.admit(operation.text).rstrip("\r\n") + "\n"
    if is_loaded_unasked(title) or comparable(title) in ("hot", "skill"):
        raise RefusalError(f"Agents load a note named {title} by themselves, so it cannot be created. Retitle it.")
    kind = "note" if place.name else "concept"
    header = f'---\ntype: {kind}\ncreated: {today()}\nclient: "{transaction.caller.client}"\n---\n'
    if "--> ^" in text or ("<!--" in text and any(fact.date for fact in Note(header + text).facts)):
        raise RefusalError("A note cannot carry facts with provenance of its own making. Append each as a fact.")

    taken = {comparable(path): path for path in transaction.vault.notes_in(folder)}
    for number in count(1):
        path = f"{folder}/{title}{f' {number}' if number > 1 else ''}.md"
        if not (existing := taken.get(comparable(path))):
            break
        if transaction.vault.is_direct(existing) and _body(transaction.read(existing)) == text:
            return Outcome("unchanged", "", existing)
        if not renumber:
            raise RefusalError(f"{existing} already exists, and a note is never overwritten. Choose another title.")
    transaction.write(path, header + text)
    list_notes(transaction, place.scope, {path: f"Written by {transaction.caller.client}"})
    transaction.log(place.scope, "create", f"`{path}`")
    return Outcome("created", "", path)


def _body(text: str) -> str:
    return text.partition("\n---\n")[2]
