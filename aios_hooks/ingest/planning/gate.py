"""The QA gate: from a plan to operations, each with the provenance that code finds for it."""

from dataclasses import replace

from aios_hooks.anchors.pin import pin
from aios_hooks.capture.excerpts import excerpt
from aios_hooks.errors import AiosError
from aios_hooks.formats.fact import Fact
from aios_hooks.formats.text import comparable, one_line
from aios_hooks.gateway.facts.known import is_the_users
from aios_hooks.gateway.facts.quotes import states
from aios_hooks.gateway.operations import Append, Correct, Cue, Forget, Provenance
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.ingest.planning.brief import Brief
from aios_hooks.ingest.planning.plan import Plan, PlanError, Step
from aios_hooks.ingest.queue import doubts
from aios_hooks.ingest.queue.apply import Proposal
from aios_hooks.ingest.queue.batch import Entry
from aios_hooks.recall.show.fence import inert
from aios_hooks.words.duplicates import resembled
from aios_hooks.words.wording import wording

# A plan that fails is returned with its reasons twice, and then its batch is set aside.
ATTEMPTS = 3
_MIN_QUOTE = 8
_RELATED = 0.3
_STRAIGHT = str.maketrans("‘’“”", "''\"\"")


def check_plan(view: Transaction, brief: Brief, plan: Plan) -> list[Proposal]:
    """Raises PlanError with every fault, so that one more answer can mend them all."""
    proposals, faults = [], []
    if plan.batch not in ("", brief.token):
        faults.append(f"batch: it must be {brief.token}")
    targets = [step.id for step in plan.operations if step.op != "append"]
    for number, step in enumerate(plan.operations):
        try:
            if step.op != "append" and targets.count(step.id) > 1:
                raise PlanError(["id: another operation has the same"])
            proposal = _proposal(view, brief, step)
        except PlanError as error:
            faults.append(f"operations.{number}.{error}")
            continue
        if proposal:
            proposals.append(proposal)
    if faults:
        raise PlanError(faults)
    known = {fact.id for fact in brief.facts}
    return proposals + [(Cue(id=key, cues=cues), Provenance()) for key, cues in plan.cues.items() if key in known]


def _proposal(view: Transaction, brief: Brief, step: Step) -> Proposal | None:
    old = _target(brief, step)
    text = one_line(step.text)
    kind = "rule" if step.kind == "fact" and doubts.is_an_order(text) else step.kind
    binding = step.op == "append" and (kind == "rule" or step.to == "preferences")
    provenance = _provenance(view, brief, step, old, binding=binding)
    if step.op == "forget":
        if provenance.doubt:  # there is no holding a retraction for review
            raise PlanError([f"op: the fact cannot be forgotten, because {provenance.doubt}"])
        return Forget(id=step.id), provenance
    if old:
        return Correct(id=old.id, text=text, anchors=_anchors(view, brief, step, old.path), cues=step.cues), provenance
    # A model words a fact anew each time that it reads the same digest.
    if brief.batch.again and _known_already(view, brief, text, provenance):
        return None
    anchors = _anchors(view, brief, step, brief.batch.project.note if step.to == "project" else "")
    return Append(text=text, kind=kind, to=step.to, anchors=anchors, cues=step.cues), provenance


def _target(brief: Brief, step: Step) -> Fact | None:
    if step.op == "append":
        return None
    old = next((fact for fact in brief.facts if fact.id == step.id and fact.status == "current"), None)
    if not old:
        raise PlanError(["id: no current fact has it"])
    if step.op == "forget" and is_the_users(old):
        raise PlanError(["op: only the user can forget this fact. Correct it, or leave it"])
    return old


def _provenance(view: Transaction, brief: Brief, step: Step, old: Fact | None, *, binding: bool) -> Provenance:
    quote, cited = _cited(brief, step.evidence)
    shown = excerpt(view.screen(brief.batch.project.scope), step.evidence, 400)
    if not cited:
        if not binding:
            raise PlanError(["evidence: it is not in the brief. Copy a phrase exactly from one entry"])
        doubt = "its quote is in no turn of the user's"
        return Provenance("agent", f'"{shown}", which is not in the digests', by_model=True, doubt=doubt, turn="none")
    said = [entry for entry in cited if entry.label == "user" and step.text and states(entry.text, step.text)]
    entry = (said or cited)[-1]
    turn = entry.turn
    place = f"{entry.label}, in turn {turn.id} of {entry.session.rpartition('/')[2]}" if turn else "the client's notes"
    date = turn.time[:10] if turn and turn.time[:4].isdigit() else ""
    found = Provenance(
        "user" if said else "agent", f'"{shown}" ({place})', date, True, turn=turn.id if turn else "none"
    )
    if old and (not turn or date < old.date):
        return replace(found, doubt=f"its evidence may be older than {old.id}")
    return replace(found, doubt=_doubt(brief, step, old, quote, entry, by_user=bool(said), binding=binding))


def _doubt(
    brief: Brief, step: Step, old: Fact | None, quote: str, cited: Entry, *, by_user: bool, binding: bool
) -> str:
    later = brief.entries[brief.entries.index(cited) + 1 :]
    if by_user:
        if old and is_the_users(old) and wording(old.text).overlap(wording(step.text)) < _RELATED:
            return f"the user said it, but perhaps not about {old.id}"
        passing = doubts.one_off(doubts.sentences_around(quote, cited.text)) if binding else ""
        return passing or doubts.overturned(step.text, cited, [entry for entry in later if entry.label == "user"])
    context = [entry.text for entry in brief.entries if entry.session == cited.session]
    if old and step.op == "forget":
        on_topic = wording(old.text).stems & wording(cited.text).stems
        return (
            doubts.guessed(step.evidence, quote, cited, later) if on_topic else "its evidence is about something else"
        )
    context += [old.text] if old else []
    context += [cited.turn.time] if cited.turn and cited.turn.time[:10] in step.text else []
    doubt = doubts.unsupported(step.text, quote, cited, context) or doubts.guessed(step.text, quote, cited, later)
    if not doubt and not binding and doubts.is_an_order(step.text):
        return "it reads as an order, and the user did not give it"
    return doubt


def _cited(brief: Brief, evidence: str) -> tuple[str, list[Entry]]:
    """The quote as it was found, and the entries that hold it. Models add quotation marks, labels and ellipses."""
    whole = _plain(inert(evidence)).removeprefix("- ")
    label, _, rest = whole.partition(": ")
    for quote in (whole, rest if any(entry.label == label for entry in brief.entries) else whole):
        quote = quote.strip("\"' .…")
        if len(quote.encode()) >= _MIN_QUOTE and (found := [x for x in brief.entries if quote in _plain(x.text)]):
            return quote, found
    return "", []


def _plain(text: str) -> str:
    return comparable(text).translate(_STRAIGHT)


def _known_already(view: Transaction, brief: Brief, text: str, provenance: Provenance) -> bool:
    from_same_turn = [fact for fact in brief.facts if fact.attrs.get("turn") == provenance.turn]
    overlap = view.vault.setting("facts.overlap", brief.batch.project)
    near = any(wording(fact.text).overlap(wording(text)) >= _RELATED for fact in from_same_turn)
    return near or bool(resembled(text, brief.facts, overlap))


def _anchors(view: Transaction, brief: Brief, step: Step, note: str) -> list[str]:
    """The model has not seen the code, so a wrong anchor costs only itself, and a wrong symbol leaves its file."""
    project, kept = brief.batch.project, []
    for spec in step.anchors if project.checkout and note == project.note else []:
        for attempt in dict.fromkeys([spec, spec.partition(":")[0]]):
            try:
                if attempt.isprintable() and view.screen(project.scope).admit(attempt) == attempt:
                    kept.append(pin(project.checkout, attempt).label)
                    break
            except AiosError:
                continue
    return kept
