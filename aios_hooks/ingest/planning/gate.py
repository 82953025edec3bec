"""The gate: from a model's plan to operations, each with the provenance that code finds for it.

An operation is refused if it cannot be carried out, dropped if it says nothing new, and held for review if there is a
ground in `doubts.py`. It is the user's if it rests on words that the user typed.
"""

from dataclasses import replace

from aios_hooks.capture.excerpts import excerpt
from aios_hooks.formats.clock import believed
from aios_hooks.formats.fact import Fact, is_date
from aios_hooks.formats.text import comparable, one_line
from aios_hooks.gateway.facts.known import is_the_users
from aios_hooks.gateway.operations import Append, Correct, Cue, Forget, Provenance, validated
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.planning import doubts, placing
from aios_hooks.ingest.planning.brief import Brief
from aios_hooks.ingest.planning.evidence import Evidence, find_evidence
from aios_hooks.ingest.planning.plan import Plan, PlanError, Step
from aios_hooks.ingest.queue.proposals import Proposal, Skip
from aios_hooks.ingest.queue.second_thoughts import stems_of
from aios_hooks.words.duplicates import judge, resembled
from aios_hooks.words.wording import NOT, wording

# A plan that fails is returned with its reasons twice, and then its batch is set aside.
ATTEMPTS = 3
_RELATED = 0.3
_EVIDENCE_LENGTH = 400


def check_plan(view: Transaction, brief: Brief, plan: Plan) -> list[Proposal]:
    """Raises PlanError with every fault, so that one more answer can mend them all."""
    proposals: list[Proposal] = []
    faults = []
    if plan.batch not in ("", brief.token):
        faults.append(f"batch: it must be {brief.token}")
    targets = [step.id for step in plan.operations if step.op != "append"]
    for number, step in enumerate(plan.operations):
        try:
            if step.op != "append" and targets.count(step.id) > 1:
                raise PlanError(["id: another operation has the same"])
            proposals += _proposals(view, brief, step.model_copy(update={"text": one_line(step.text)}))
        except PlanError as error:
            faults.append(f"operations.{number}.{error}")
    if faults:
        raise PlanError(faults)
    known = {fact.id for fact in brief.known.facts}
    return proposals + [(Cue(id=key, cues=cues), Provenance()) for key, cues in plan.cues.items() if key in known]


def _proposals(view: Transaction, brief: Brief, step: Step) -> list[Proposal]:
    if step.op == "append":
        return _append(view, brief, step)
    old = next((fact for fact in brief.known.facts if fact.id == step.id), None)
    if not old:
        raise PlanError(["id: no current or proposed fact has it"])
    if step.op == "forget":
        return [_forget(view, brief, step, old)]
    if old.is_proposed:
        return _amend(view, brief, step, old)
    return [_correct(view, brief, step, old)]


def _append(view: Transaction, brief: Brief, step: Step) -> list[Proposal]:
    if step.kind == "fact" and doubts.is_an_order(step.text):
        step = step.model_copy(update={"kind": "rule"})
    provenance = _provenance(view, brief, step, None)
    if _is_known_already(view, brief, step.text, provenance):
        return []
    is_users_rule = step.kind == "rule" and provenance.is_firmly_the_users
    place = placing.place_of(
        view, brief.batch.project, step, in_project=step.to == "project", is_users_rule=is_users_rule
    )
    return [(Append(text=step.text, kind=step.kind, to=step.to, cues=step.cues, **place), provenance)]


def _correct(view: Transaction, brief: Brief, step: Step, old: Fact) -> Proposal:
    project = brief.batch.project
    provenance = _provenance(view, brief, step, old)
    # A model must not turn a check that the user has accepted into one that only reminds.
    keeps_its_check = old.has_check and comparable(step.text) == comparable(old.text)
    is_users_rule = old.kind == "rule" and provenance.is_firmly_the_users and not keeps_its_check
    place = placing.place_of(view, project, step, in_project=old.path == project.note, is_users_rule=is_users_rule)
    return Correct(id=old.id, text=step.text, cues=step.cues, **place), provenance


def _amend(view: Transaction, brief: Brief, step: Step, proposed: Fact) -> list[Proposal]:
    """Put a new wording, or better evidence, in the place of a proposal. If it is in doubt too, the proposal stays."""
    corrected = (fact for fact in brief.known.facts if fact.id == proposed.replaces)
    if old := next(corrected, None):  # the proposal is itself a correction
        operation, provenance = _correct(view, brief, step, old)
    else:
        operation, provenance = _correct(view, brief, step, proposed)
    doubt = provenance.doubt
    if not doubt and is_the_users(old or proposed) and provenance.source != "user":
        doubt = "only a quote of the user's can change it"
    if doubt:
        return [(Skip(f"{proposed.id} was not amended, and still waits for review: {doubt}."), provenance)]
    if step.text == proposed.text and not old:
        said_again = {"text": step.text, "kind": proposed.kind, "to": placing.target_of(proposed)}
        return [(validated(Append, said_again), provenance)]
    if old and step.text != proposed.text:
        return [(operation, provenance), (Forget(id=proposed.id), replace(provenance, evidence="it was amended"))]
    return [(operation, provenance)]


def _forget(view: Transaction, brief: Brief, step: Step, old: Fact) -> Proposal:
    is_a_models_proposal = old.is_proposed and old.turn
    if is_the_users(old) and not is_a_models_proposal:
        raise PlanError(["op: only the user can forget this fact. Correct it, or leave it"])
    evidence = _required_evidence(brief, step)
    provenance = _cited(view, brief, step, evidence)
    if not (stems_of(old.text) - {NOT}) & stems_of(evidence.entry.text):
        doubt = "its evidence is about something else"
    else:
        doubt = _predates(provenance, old) or doubts.unsettled(step.evidence, evidence)
    if doubt:  # there is no holding a retraction for review
        raise PlanError([f"op: the fact cannot be forgotten, because {doubt}"])
    return Forget(id=old.id), provenance


def _provenance(view: Transaction, brief: Brief, step: Step, old: Fact | None) -> Provenance:
    """Who stands behind an append or a correction, and any reason to hold it."""
    kind = old.kind if old else step.kind
    binding = kind == "rule" or (placing.target_of(old) if old else step.to) == "preferences"
    if binding and not old and not find_evidence(brief.entries, step.evidence):
        shown = f'"{_screened(view, brief, step.evidence)}", which is not in the digests'
        return Provenance("agent", shown, by_model=True, doubt="its quote is in no turn of the user's", turn="none")
    evidence = _required_evidence(brief, step)
    provenance = _cited(view, brief, step, evidence)
    known = [old.text] if old else []
    if provenance.date and provenance.date in step.text:
        known.append(provenance.date)
    if evidence.is_the_users and doubts.is_borne_out(step.text, evidence):
        doubt = _unrelated(step.text, old) or doubts.about_users_words(
            step.text, evidence, known, kind=kind, binding=binding
        )
        if not doubt:
            provenance = replace(provenance, source="user", quote=evidence.to_show)
    elif binding and not old:
        doubt = "a rule or a preference needs a quote of the user's that says it"
    else:
        doubt = doubts.about_finding(step.text, evidence, known)
        if not doubt and not binding and doubts.is_an_order(step.text):
            doubt = "it reads as an order, and the user did not give it: say what happens, and why"
    return replace(provenance, doubt=_predates(provenance, old) or doubt)


def _required_evidence(brief: Brief, step: Step) -> Evidence:
    if evidence := find_evidence(brief.entries, step.evidence):
        return evidence
    raise PlanError(["evidence: it is not in the brief. Copy a phrase exactly from one entry"])


def _cited(view: Transaction, brief: Brief, step: Step, evidence: Evidence) -> Provenance:
    """The agent's, with the place and the date of its evidence."""
    entry = evidence.entry
    shown = f'"{_screened(view, brief, step.evidence)}" ({entry.label}, in turn {entry.turn.id} of {entry.session}.md)'
    date = entry.turn.time[:10] if is_date(entry.turn.time[:10]) else ""
    return Provenance("agent", shown, date, by_model=True, turn=entry.turn.id)


def _screened(view: Transaction, brief: Brief, text: str) -> str:
    return excerpt(view.screen(brief.batch.project.scope), text, _EVIDENCE_LENGTH)


def _predates(provenance: Provenance, old: Fact | None) -> str:
    return f"its evidence may be older than {old.id}" if old and provenance.date < believed(old.date) else ""


def _unrelated(text: str, old: Fact | None) -> str:
    if old and is_the_users(old) and not (stems_of(old.text) & stems_of(text)) - {NOT}:
        return f"the user said it, but perhaps not about {old.id}"
    return ""


def _is_known_already(view: Transaction, brief: Brief, text: str, provenance: Provenance) -> bool:
    """Whether an instruction file says it, or an earlier reading of the same turn has kept it in other words."""
    overlap = view.vault.setting("facts.overlap", brief.batch.project)
    if judge(text, brief.known.instructions, overlap).verdict == "DUPLICATE":
        return True
    if not brief.batch.again:
        return False
    from_same_turn = [fact for fact in brief.known.facts if fact.turn == provenance.turn]
    reworded = any(wording(fact.text).overlap(wording(text)) >= _RELATED for fact in from_same_turn)
    return reworded or bool(resembled(text, brief.known.facts, overlap))
