"""Appending a statement: it confirms a known fact, is refused, waits for review, extends a fact, or is added."""

from dataclasses import replace

from aios_hooks.errors import UsageError
from aios_hooks.formats.clock import today
from aios_hooks.formats.fact import Fact
from aios_hooks.gateway.facts import states
from aios_hooks.gateway.facts.anchoring import anchors_for
from aios_hooks.gateway.facts.conditions import folder_of, inherit_conditions, set_conditions
from aios_hooks.gateway.facts.known import facts_of, is_the_users, rivals_of
from aios_hooks.gateway.facts.retired_check import RetiredMatch, compare_with_retired, overlap_setting
from aios_hooks.gateway.facts.rewording import is_an_instruction
from aios_hooks.gateway.facts.statement import admitted
from aios_hooks.gateway.notes.fact_notes import ensure_project_note, ensure_scope_note
from aios_hooks.gateway.operations import Append, Conditions, Outcome, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.words.contradiction import contradicts
from aios_hooks.words.duplicates import judge
from aios_hooks.words.wording import wording

_IMPLIED_KINDS = {"decisions": "decision", "backlog": "todo"}


def append(transaction: Transaction, project: Project, operation: Append, provenance: Provenance) -> Outcome:
    request = _Request(transaction, project, operation, provenance)
    if request.repeats_known_fact():
        return request.confirm_known_fact()
    retired = request.compare_with_retired()
    if retired.twin:
        return Outcome("retired", retired.twin.id, request.path)
    if reason := retired.doubt or request.reason_to_hold():
        return request.with_hint(states.propose(transaction, request.new_fact(), provenance, reason))
    if old := request.fact_to_supersede():
        return states.supersede(transaction, old, request.new_fact(in_place_of=old), provenance)
    return request.with_hint(states.add(transaction, request.new_fact(), provenance))


class _Request:
    """A statement on its way into a note, and the standing fact of that note which is nearest to it."""

    def __init__(self, transaction: Transaction, project: Project, operation: Append, provenance: Provenance) -> None:
        self._transaction = transaction
        self._project = project
        self._operation = operation
        self._provenance = provenance
        self.path = _note_for(transaction, project, operation)
        self._text = admitted(transaction, project, operation.text)
        self._kind = _kind_of(operation, provenance)
        self._facts = facts_of(transaction, self.path)
        folder = folder_of(project, operation.under)
        standing = [fact for fact in self._facts if not fact.retired and not _holds_elsewhere(fact, folder)]
        judgement = judge(self._text, standing, overlap_setting(transaction, project))
        self._verdict = judgement.verdict
        self._nearest = judgement.fact
        if self._is_only_part_of_a_proposal():
            self._verdict, self._nearest = "UNIQUE", None

    def repeats_known_fact(self) -> bool:
        if not self._nearest or self._verdict != "DUPLICATE":
            return False
        if self._nearest.is_proposed and self._provenance.is_firmly_the_users:
            return True
        makes_it_a_rule = self._kind == "rule" and self._nearest.kind != "rule" and self._provenance.source == "user"
        return not makes_it_a_rule

    def confirm_known_fact(self) -> Outcome:
        known = self._nearest
        assert known
        gained_conditions = self._add_conditions_to(known)
        if known.is_proposed and self._provenance.is_firmly_the_users:
            return states.accept_as_the_users(self._transaction, known, self._provenance)
        said_last = self._give_last_word_to(known)
        if (gained_conditions or said_last) and known.is_current:
            return Outcome("corrected", known.id, known.path, reason=states.reason_check_waits(known))
        return states.unchanged(known)

    def compare_with_retired(self) -> RetiredMatch:
        return compare_with_retired(
            self._transaction, self._project, self.path, self._text, self._provenance, self._nearest
        )

    def reason_to_hold(self) -> str:
        """Why it must wait for review. Rules and preferences are what a later session obeys."""
        is_obeyed = self._kind == "rule" or self._operation.to == "preferences"
        if is_obeyed and self._provenance.is_only_a_models:
            return self._provenance.doubt or "a model proposed it, and the user did not say it"
        return self._provenance.doubt

    def fact_to_supersede(self) -> Fact | None:
        """The fact that this says again with more, such as its reason, if this caller may replace it."""
        old = self._nearest
        if not old or self._verdict == "UNIQUE" or not old.is_current:
            return None
        if is_the_users(old) and self._provenance.source != "user":
            return None
        if rivals_of(old, self._facts):  # only a correction or a review settles a dispute
            return None
        return old if states.may_correct(self._transaction, self.path) else None

    def new_fact(self, in_place_of: Fact | None = None) -> Fact:
        transaction, project, old = self._transaction, self._project, in_place_of
        kind = old.kind if old and self._kind == "fact" else self._kind
        fact = states.new_fact(transaction, self.path, self._text, kind, self._provenance)
        if self._operation.to == "project":
            fact.anchor_tokens = anchors_for(transaction, project, self._operation.anchors, self._text, old)
        if old:
            inherit_conditions(fact, old, with_check=True)
        else:
            fact.contradicts = self._contradicted_id()
        set_conditions(transaction, project, fact, self._operation, self._provenance)
        return fact

    def with_hint(self, outcome: Outcome) -> Outcome:
        """Name a current fact that the new one resembles, and may be meant to correct."""
        if self._nearest and self._nearest.is_current:
            return replace(outcome, similar=self._nearest.id)
        return outcome

    def _is_only_part_of_a_proposal(self) -> bool:
        """The user's words must not accept the rest of a proposal, which they did not say."""
        known = self._nearest
        if not (known and known.is_proposed and self._verdict == "DUPLICATE"):
            return False
        return self._provenance.is_firmly_the_users and not wording(known.text).same_as(wording(self._text))

    def _contradicted_id(self) -> str:
        """The current fact that this plainly contradicts. Both may hold, so that one is only marked."""
        known = self._nearest
        if not (known and known.is_current and states.may_correct(self._transaction, self.path)):
            return ""
        if is_the_users(known) and self._provenance.source != "user":
            return ""
        return known.id if contradicts(known.text, self._text) else ""

    def _give_last_word_to(self, known: Fact) -> bool:
        """Whether the user has gone back to a fact that a later one contradicts, which is then marked in its place."""
        provenance = self._provenance
        later = next((fact for fact in self._facts if fact.is_current and fact.contradicts == known.id), None)
        if not (later and provenance.is_firmly_the_users and states.may_correct(self._transaction, self.path)):
            return False
        is_read_again = provenance.turn and provenance.turn == known.turn
        if is_read_again or (provenance.date or today()) < later.date:
            return False
        later.contradicts, known.contradicts = "", later.id
        states.rewrite(self._transaction, later)
        states.rewrite(self._transaction, known)
        return True

    def _add_conditions_to(self, known: Fact) -> bool:
        """Whether it gained any. All that a model may add to a known fact is a first check, which only reminds."""
        asked: Conditions = self._operation
        if self._provenance.by_model:
            if known.has_check or known.kind != "rule":
                return False
            asked = Conditions(forbid_command=asked.forbid_command, forbid_text=asked.forbid_text)
        if not states.may_correct(self._transaction, self.path):
            return False
        before = known.bullet()
        set_conditions(self._transaction, self._project, known, asked, self._provenance)
        if known.bullet() == before:
            return False
        states.rewrite(self._transaction, known)
        self._transaction.log(layout.area_and_scope(self.path)[1], "condition", known.id, self._provenance.evidence)
        return True


def _note_for(transaction: Transaction, project: Project, operation: Append) -> str:
    """The path of the note that the statement goes to, which is made if need be."""
    if operation.to != "project":
        if operation.anchors or operation.under:
            raise UsageError("Only a project's facts can be anchored to code, or hold for one folder.")
        return ensure_scope_note(transaction, project.scope, operation.to)
    if not project.name:
        raise UsageError("Which project is this about? Run it in a wired repo, or name the project.")
    ensure_project_note(transaction, project)
    return project.note


def _holds_elsewhere(fact: Fact, folder: str) -> bool:
    """The same words for another folder are another fact."""
    return bool(fact.under and folder and fact.under != folder)


def _kind_of(operation: Append, provenance: Provenance) -> str:
    if operation.kind != "fact":
        return operation.kind
    if operation.has_check:
        return "rule"
    is_passed_on = provenance.by_model and provenance.source == "user" and not provenance.turn
    if is_passed_on and operation.to == "project" and is_an_instruction(operation.text):
        return "rule"  # an agent that logs the user's instruction often leaves out `--kind`
    return _IMPLIED_KINDS.get(operation.to, "fact")
