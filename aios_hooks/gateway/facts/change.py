"""Adding, correcting and forgetting facts, inside a transaction."""

from dataclasses import replace

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.clock import today
from aios_hooks.formats.fact import Fact, fact_id
from aios_hooks.formats.link_targets import wikilink, wikilink_targets
from aios_hooks.formats.splice import add_fact, add_retired, replace_fact
from aios_hooks.formats.text import comparable, one_line
from aios_hooks.gateway.access import Access
from aios_hooks.gateway.facts.anchoring import anchors_for
from aios_hooks.gateway.facts.cues import drop_cues, offer_cues
from aios_hooks.gateway.facts.known import facts_of, find_fact, is_the_users
from aios_hooks.gateway.facts.retired_check import overlap_setting, returning
from aios_hooks.gateway.notes.fact_notes import ensure_project_note, ensure_scope_note
from aios_hooks.gateway.notes.hot import drop_retired
from aios_hooks.gateway.operations import Append, Correct, Forget, Outcome, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.redact.text import REDACTED
from aios_hooks.vault import corrections, layout
from aios_hooks.vault.cues import cues_of
from aios_hooks.vault.facts import disputed_ids
from aios_hooks.vault.layout import Project
from aios_hooks.words.duplicates import judge
from aios_hooks.words.retired import RetiredFacts
from aios_hooks.words.wording import wording

_IMPLIED_KINDS = {"decisions": "decision", "backlog": "todo"}


def append(transaction: Transaction, project: Project, operation: Append, provenance: Provenance) -> Outcome:
    if operation.to != "project":
        path = ensure_scope_note(transaction, project.scope, operation.to)
        if operation.anchors:
            raise UsageError("Only a project's facts can be anchored to code.")
    elif project.name:
        ensure_project_note(transaction, project)
        path = project.note
    else:
        raise UsageError("Which project is this about? Run it in a wired repo, or name the project.")
    text = admitted(transaction, project, operation.text)
    kind = _IMPLIED_KINDS.get(operation.to, "fact") if operation.kind == "fact" else operation.kind
    facts = facts_of(transaction, path)
    judgement = judge(text, [fact for fact in facts if not fact.retired], overlap_setting(transaction, project))
    known = judgement.fact
    if known and judgement.verdict == "DUPLICATE":
        if known.status == "proposed" and provenance.source == "user" and not provenance.doubt:
            if not wording(known.text).same_as(wording(text)):  # the user has said only a part of it
                known = None
            else:
                known.source = "user"  # the user has now said what a model only proposed
                return accept(transaction, known)
        elif kind != "rule" or known.kind == "rule" or provenance.source != "user":  # else the user makes it a rule
            return Outcome("unchanged" if known.status == "current" else "proposed", known.id, path)
    retired, doubt = returning(transaction, project, path, facts, text, provenance, known)
    if retired:
        return Outcome("retired", retired.id, path)
    # Rules and preferences are what a later agent session obeys.
    if provenance.by_model and provenance.source != "user" and (kind == "rule" or operation.to == "preferences"):
        doubt = doubt or "a model proposed it, and the user did not say it"
    replaces = judgement.verdict != "UNIQUE" and not doubt and _may_correct(transaction, path)
    # Only a correction or a review settles a dispute.
    old = known if known and replaces and _may_replace(known, provenance) and not _rivals(known, facts) else None
    fact = _new_fact(facts, path, text, old.kind if old and kind == "fact" else kind, provenance, "")
    if operation.to == "project":
        fact.anchor_tokens = anchors_for(transaction, project, operation.anchors, text, old)
    if old:
        fact.attrs["replaces"] = old.id
        retire(transaction, old, fact.id)
        return replace(_record(transaction, fact, provenance, "correct", ""), result="corrected")
    outcome = _record(transaction, fact, provenance, "append", doubt)
    return replace(outcome, similar=known.id) if known and known.status == "current" else outcome


def correct(transaction: Transaction, project: Project, operation: Correct, provenance: Provenance) -> Outcome:
    old = find_fact(transaction, project, operation.id)
    text = admitted(transaction, project, operation.text)
    if old.path == layout.scope_note(project.scope, "corrections") and not wikilink_targets(text):
        # Without its link, the new wording would not be served beside the source.
        text = " ".join([text, *(f"[[{target}]]" for target in wikilink_targets(old.text))])
    known = facts_of(transaction, old.path)
    same = [fact for fact in known if comparable(fact.text) == comparable(text)]
    if again := next((fact for fact in same if fact.attrs.get("replaces") == old.id and not fact.retired), None):
        if again.status == "proposed" and provenance.source == "user" and not provenance.doubt:
            again.source = "user"
            return accept(transaction, again)
        return Outcome("unchanged" if again.status == "current" else "proposed", again.id, again.path)
    if old.retired:
        successor = f" by {old.attrs['by']}. Correct that one" if "by" in old.attrs else ". Log the new fact instead"
        raise AiosError(f"Fact {old.id} is already {old.status}{successor}.")
    if text == old.text and not operation.anchors:
        return Outcome("unchanged", old.id, old.path)
    retired, held = returning(transaction, project, old.path, known, text, provenance, old)
    if retired:
        return Outcome("retired", retired.id, old.path)
    rivals = _rivals(old, known)
    if provenance.by_model and provenance.source != "user" and any(map(is_the_users, [old, *rivals])):
        held = held or "a model's correction of what the user said"
    twin = next((fact for fact in same if fact.status == "current" and fact.id != old.id), None)
    if twin and not held:
        retire(transaction, old, twin.id)
        transaction.log(project.scope, "supersede", old.id, f"by {twin.id}")
        _settle(transaction, rivals, twin)
        return Outcome("corrected", twin.id, old.path)
    fact = _new_fact(known, old.path, text, old.kind, provenance, old.id)
    fact.attrs["replaces"] = old.id
    if old.path == project.note:
        fact.anchor_tokens = anchors_for(transaction, project, operation.anchors, text, old)
    elif operation.anchors:
        raise UsageError("Anchors can be set only on the facts of the project at hand.")
    else:
        fact.anchor_tokens = old.anchor_tokens
    same_words = comparable(text) == comparable(old.text) and not operation.cues  # only its anchors change
    cues = cues_of(transaction.vault, old.path).get(old.id, "") if same_words else ""
    if not held:
        retire(transaction, old, fact.id, replacement=fact)
        _settle(transaction, rivals, fact)
    outcome = _record(transaction, fact, provenance, "correct", held)
    offer_cues(transaction, fact.path, fact.id, cues)
    return outcome if held else Outcome("corrected", fact.id, fact.path)


def correct_source(transaction: Transaction, path: str, text: str, provenance: Provenance) -> Outcome:
    """A source never changes, so what is wrong in it is said in corrections.md, with a link to it."""
    if not corrections.links_to(text, path):
        text = f"{text.strip()} {wikilink(path)}"
    operation = validated(Append, {"text": text, "to": "corrections"})
    return append(transaction, Project(layout.area_and_scope(path)[1]), operation, provenance)


def forget(transaction: Transaction, project: Project, operation: Forget, provenance: Provenance) -> Outcome:
    fact = find_fact(transaction, project, operation.id)
    if fact.status == "superseded":
        raise AiosError(f"Fact {fact.id} is already superseded by {fact.attrs.get('by', 'another')}. Forget that one.")
    if fact.attrs.pop("aged", ""):  # archived for want of room, so search still showed it
        archive = layout.retired_note(fact.path)
        transaction.write(archive, replace_fact(transaction.read(archive), archive, fact.id, None))
    elif fact.retired:
        return Outcome("unchanged", fact.id, fact.path)
    retire(transaction, fact, "")
    transaction.log(project.scope, "forget", fact.id, provenance.evidence)
    return Outcome("forgotten", fact.id, fact.path)


def accept(transaction: Transaction, fact: Fact) -> Outcome:
    """Make a proposed fact current, in place of the one that it corrects."""
    known = {each.id: each for each in facts_of(transaction, fact.path)}
    old = known.pop(fact.attrs.get("replaces", ""), None)
    while old and old.retired:  # it was corrected again while the proposal waited
        old = known.pop(old.attrs.get("by", ""), None)
    if old and old.id != fact.id:
        _settle(transaction, _rivals(old, facts_of(transaction, fact.path)), fact)
        retire(transaction, old, fact.id)
        fact.attrs["replaces"] = old.id
    fact.status, fact.date = "current", fact.date or today()
    text = replace_fact(transaction.read(fact.path), fact.path, fact.id, None)
    transaction.write(fact.path, add_fact(text, fact.path, fact))
    transaction.log(layout.area_and_scope(fact.path)[1], "accept", fact.id)
    return Outcome("corrected" if "replaces" in fact.attrs else "added", fact.id, fact.path)


def retire(transaction: Transaction, fact: Fact, successor: str, *, replacement: Fact | None = None) -> None:
    """Move a fact to the archive: a note holds only what stands, so even `grep` cannot bring an old value back."""
    fact.status = "superseded" if successor else "retracted"
    fact.attrs.update({"by": successor} if successor else {}, retired=today())
    archive = layout.retired_note(fact.path)
    transaction.write(archive, add_retired(transaction.read(archive), [fact]))
    transaction.write(fact.path, replace_fact(transaction.read(fact.path), fact.path, fact.id, None))
    drop_cues(transaction, fact.path, [fact.id])
    scope = layout.area_and_scope(fact.path)[1]
    if _may_correct(transaction, layout.knowledge_map(scope)):
        drop_retired(transaction, scope, RetiredFacts([fact], [replacement] if replacement else []))


def _rivals(fact: Fact, facts: list[Fact]) -> list[Fact]:
    """The other sides of the dispute that `fact` is in."""
    if fact.id not in (disputed := disputed_ids(facts)):
        return []
    return [x for x in facts if x.id in disputed - {fact.id} and x.attrs.get("replaces") == fact.attrs["replaces"]]


def _settle(transaction: Transaction, rivals: list[Fact], winner: Fact) -> None:
    """Left current, a rival would contradict the new wording with no mark of dispute."""
    for rival in rivals:
        if rival.id != winner.id:
            retire(transaction, rival, winner.id)
            transaction.log(layout.area_and_scope(rival.path)[1], "supersede", rival.id, f"by {winner.id}")


def _may_correct(transaction: Transaction, path: str) -> bool:
    """What a write brings with it is held to the client's grant as well."""
    return transaction.caller.local or Access(transaction.vault, transaction.caller).allows("correct", path)


def _may_replace(old: Fact, provenance: Provenance) -> bool:
    return old.status == "current" and (provenance.source == "user" or not is_the_users(old))


def admitted(transaction: Transaction, project: Project, text: str) -> str:
    screen = transaction.screen(project.scope)
    if not (text := screen.admit(one_line(screen.admit(text)))):
        raise UsageError("text: it is empty.")
    if text == REDACTED:
        raise AiosError("All of this text is secret or private, so nothing was recorded. Leave the secret out.")
    return text


def _new_fact(facts: list[Fact], path: str, text: str, kind: str, provenance: Provenance, salt: str) -> Fact:
    taken = {fact.id for fact in facts}
    while (new_id := fact_id(path, text, salt)) in taken:  # the same words, revived, are a new fact
        salt += "+"
    fact = Fact(new_id, text, kind, provenance.source, provenance.date or today(), path)
    if provenance.turn.isalnum():
        fact.attrs["turn"] = provenance.turn
    return fact


def _record(transaction: Transaction, fact: Fact, provenance: Provenance, action: str, held: str) -> Outcome:
    """`held` is why it waits for review, if it does."""
    scope = layout.area_and_scope(fact.path)[1]
    if held:
        fact.status = "proposed"
    transaction.write(fact.path, add_fact(transaction.read(fact.path), fact.path, fact))
    transaction.log(scope, "propose" if held else action, fact.id, provenance.evidence)
    if held:
        transaction.log(scope, "hold", fact.id, held)
    return Outcome("proposed" if held else "added", fact.id, fact.path)
