"""Moving a fact from one state to the next, inside a transaction. Whether it should move is decided elsewhere."""

from aios_hooks.formats.clock import today
from aios_hooks.formats.fact import CURRENT, PROPOSED, RETRACTED, SUPERSEDED, Fact, fact_id
from aios_hooks.formats.splice import add_fact, add_retired, remove_own_words, replace_fact, restates_details
from aios_hooks.formats.text import comparable, one_line, shorten
from aios_hooks.gateway.access import Access
from aios_hooks.gateway.facts.cues import drop_cues
from aios_hooks.gateway.facts.known import facts_of, rivals_of
from aios_hooks.gateway.notes.hot import drop_retired
from aios_hooks.gateway.operations import Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.people import mark_of
from aios_hooks.words.retired import RetiredFacts

_MAX_QUOTE = 300


def new_fact(transaction: Transaction, path: str, text: str, kind: str, provenance: Provenance, salt: str = "") -> Fact:
    """A fact for the note at `path`, not yet written."""
    taken = {fact.id for fact in facts_of(transaction, path)}
    while fact_id(path, text, salt) in taken:  # the same words, revived, are a new fact
        salt += "+"
    fact = Fact(fact_id(path, text, salt), text, kind, provenance.source, provenance.date or today(), path)
    if provenance.turn.isalnum():
        fact.turn = provenance.turn
    fact.origin = provenance.origin
    sign(transaction, fact, transaction.vault.people.address)
    _keep_quote(transaction, fact, provenance)
    return fact


def sign(transaction: Transaction, fact: Fact, address: str) -> None:
    """Note who said a fact. An address that may not stand in its scope is written as its mark."""
    if address:
        may_stand = transaction.screen(_scope_of(fact)).mask(address) == address
        fact.author = address if may_stand else mark_of(address)


def add(transaction: Transaction, fact: Fact, provenance: Provenance) -> Outcome:
    _write_into_note(transaction, fact)
    _log(transaction, fact, "append", provenance.evidence)
    return Outcome("added", fact.id, fact.path, reason=reason_check_waits(fact))


def propose(transaction: Transaction, fact: Fact, provenance: Provenance, reason: str) -> Outcome:
    """Store a new fact that is not loaded until the user accepts it."""
    fact.status = PROPOSED
    _write_into_note(transaction, fact)
    _log(transaction, fact, "propose", provenance.evidence)
    _log(transaction, fact, "hold", reason)
    return Outcome("proposed", fact.id, fact.path, reason=reason)


def supersede(transaction: Transaction, old: Fact, new: Fact, provenance: Provenance) -> Outcome:
    """Put a new fact in the place of an old one."""
    new.replaces = old.id
    settle_dispute(transaction, old, new)
    _hand_over(transaction, old, new)
    _log(transaction, new, "correct", provenance.evidence)
    return Outcome("corrected", new.id, new.path, reason=reason_check_waits(new))


def accept(transaction: Transaction, fact: Fact) -> Outcome:
    """Make a proposed fact current, in place of the one that it corrects."""
    old = _standing_predecessor(transaction, fact)
    fact.status = CURRENT
    fact.date = fact.date or today()
    if old:
        settle_dispute(transaction, old, fact)
    _take_out_of_note(transaction, fact)
    if old:
        fact.replaces = old.id
        _hand_over(transaction, old, fact)
    else:
        _write_into_note(transaction, fact)
    _log(transaction, fact, "accept")
    return Outcome("corrected" if fact.replaces else "added", fact.id, fact.path)


def accept_as_the_users(transaction: Transaction, proposal: Fact, provenance: Provenance) -> Outcome:
    """The user has now said what a model had only proposed."""
    proposal.source = "user"
    sign(transaction, proposal, transaction.vault.people.address)
    _keep_quote(transaction, proposal, provenance)
    return accept(transaction, proposal)


def retire(transaction: Transaction, fact: Fact, successor: Fact | None = None) -> None:
    """Move a fact to the archive: a note holds only what stands, so even `grep` cannot bring an old value back.

    Its sub-bullets stay, unless it ends in a colon: without "Never do these:", they would say something else.
    """
    if fact.details and fact.is_current and not fact.own_words.endswith(":"):
        transaction.write(fact.path, remove_own_words(transaction.read(fact.path), fact.path, fact.id))
        fact.text = fact.own_words
    else:
        _take_out_of_note(transaction, fact)
    _archive(transaction, fact, successor)


def _hand_over(transaction: Transaction, old: Fact, new: Fact) -> None:
    """Retire a fact and write its successor, which takes over its sub-bullets."""
    if not (old.details and old.is_current):
        retire(transaction, old, new)
        _write_into_note(transaction, new)
        return
    transaction.write(old.path, replace_fact(transaction.read(old.path), old.path, old.id, new))
    if not restates_details(old, new.text):
        old.text = old.own_words
    _archive(transaction, old, new)


def _archive(transaction: Transaction, fact: Fact, successor: Fact | None) -> None:
    fact.status = SUPERSEDED if successor else RETRACTED
    if successor:
        fact.successor = successor.id
    fact.retired_on = today()
    archive = layout.retired_note(fact.path)
    transaction.write(archive, add_retired(transaction.read(archive), [fact]))
    drop_cues(transaction, fact.path, [fact.id])
    scope = _scope_of(fact)
    if may_correct(transaction, layout.knowledge_map(scope)):
        drop_retired(transaction, scope, RetiredFacts([fact], [successor] if successor else []))


def settle_dispute(transaction: Transaction, side: Fact, winner: Fact) -> None:
    """Retire the rivals of `side`. Left current, one would contradict the winner with no mark of dispute."""
    for rival in rivals_of(side, facts_of(transaction, side.path)):
        if rival.id != winner.id:
            retire(transaction, rival, winner)
            _log(transaction, rival, "supersede", f"by {winner.id}")


def rewrite(transaction: Transaction, fact: Fact) -> None:
    """Save a change to a standing fact's comment, in its place."""
    transaction.write(fact.path, replace_fact(transaction.read(fact.path), fact.path, fact.id, fact))


def unchanged(fact: Fact) -> Outcome:
    return Outcome("unchanged" if fact.is_current else "proposed", fact.id, fact.path)


def reason_check_waits(fact: Fact) -> str:
    """Empty unless the fact has a check that the user has yet to accept."""
    if fact.check_is_proposed:
        return f"its check, which only reminds until the user runs `aios review --accept {fact.id}`"
    return ""


def may_correct(transaction: Transaction, path: str) -> bool:
    """Whether the caller may change what a note says. What a write brings with it is held to a grant as well."""
    return transaction.caller.local or Access(transaction.vault, transaction.caller).allows("correct", path)


def _standing_predecessor(transaction: Transaction, proposal: Fact) -> Fact | None:
    """The fact that a proposal corrects, or its latest successor if it was corrected again meanwhile."""
    unvisited = {fact.id: fact for fact in facts_of(transaction, proposal.path)}
    old = unvisited.pop(proposal.replaces, None)
    while old and old.retired:
        old = unvisited.pop(old.successor, None)
    return old if old and old.id != proposal.id else None


def _keep_quote(transaction: Transaction, fact: Fact, provenance: Provenance) -> None:
    if provenance.quote and comparable(provenance.quote) != comparable(fact.text):
        quote = transaction.screen(_scope_of(fact)).mask(provenance.quote)
        fact.quote = shorten(one_line(quote), _MAX_QUOTE)


def _write_into_note(transaction: Transaction, fact: Fact) -> None:
    transaction.write(fact.path, add_fact(transaction.read(fact.path), fact.path, fact))


def _take_out_of_note(transaction: Transaction, fact: Fact) -> None:
    transaction.write(fact.path, replace_fact(transaction.read(fact.path), fact.path, fact.id, None))


def _log(transaction: Transaction, fact: Fact, action: str, detail: str = "") -> None:
    transaction.log(_scope_of(fact), action, fact.id, detail)


def _scope_of(fact: Fact) -> str:
    return layout.area_and_scope(fact.path)[1]
