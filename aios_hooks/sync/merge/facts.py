"""Merging a note of facts together with its archive, so that each fact has one bullet and one fate."""

from collections import Counter
from copy import copy, deepcopy
from typing import NamedTuple

from aios_hooks.formats.fact import PROPOSED, RETRACTED, SUPERSEDED, Fact, fact_id
from aios_hooks.formats.note import Note
from aios_hooks.formats.splice import add_fact, add_retired, remove_bullet, rewrite_bullet
from aios_hooks.formats.text import comparable
from aios_hooks.sync.merge.markdown import merge_markdown
from aios_hooks.sync.merge.sequence import changed_one


class FactNotes(NamedTuple):
    note: str
    archive: str


class MergedFacts(NamedTuple):
    notes: FactNotes
    clashes: list[str]  # prose of which both versions were kept
    held: list[str]  # ids of corrections that now wait for review


def merge_facts(path: str, base: FactNotes, ours: FactNotes, theirs: FactNotes, today: str) -> MergedFacts:
    text, clashes = _merge_text(base.note, ours.note, theirs.note)
    live = _Bullets(text, path)
    retired = _Bullets(_merge_text(base.archive, ours.archive, theirs.archive)[0], path)
    settling = _Settling(live, retired, Note(base.note, path).facts, today)
    sides = [(Note(side.note, path).facts, Note(side.archive, path).facts) for side in (ours, theirs)]
    settling.one_bullet_each([facts for facts, _ in sides])
    settling.bury({x.id for facts, dead in sides for x in _typed_again(facts, dead)})
    settling.one_fact_for_the_same_words([facts for facts, _ in sides])
    settling.one_fate_each()
    archive = retired.text()
    if settling.doubles:
        archive = add_retired(archive, settling.doubles)
    return MergedFacts(FactNotes(live.text(), archive), clashes, [fact.id for fact in live.held])


def _merge_text(base: str, ours: str, theirs: str) -> tuple[str, list[str]]:
    if ours in (base, theirs) or theirs == base:
        return changed_one(base, ours, theirs), []
    return merge_markdown(base, ours, theirs)


def _typed_again(facts: list[Fact], dead: list[Fact]) -> list[Fact]:
    """Typed by hand on a clone that knew the words to be retired: the person means them."""
    ids = {fact.id for fact in dead}
    return [fact for fact in facts if fact.id in ids and not fact.date]


class _Bullets:
    """A note's facts, to change in place. Only the bullets that were changed are written anew."""

    def __init__(self, text: str, path: str) -> None:
        self._note = Note(text, path)
        self._as_read = [(fact, fact.bullet()) for fact in self._note.facts]
        self._gone: set[Fact] = set()
        self.held: list[Fact] = []

    @property
    def facts(self) -> list[Fact]:
        return [fact for fact in self._note.facts if fact not in self._gone]

    def by_id(self) -> dict[str, list[Fact]]:
        groups: dict[str, list[Fact]] = {}
        for fact in self.facts:
            groups.setdefault(fact.id, []).append(fact)
        return groups

    def remove(self, facts: list[Fact]) -> None:
        self._gone.update(facts)

    def hold(self, fact: Fact) -> None:
        if fact.is_current:
            fact.status = PROPOSED
            self.held.append(fact)

    def text(self) -> str:
        note = copy(self._note)
        note.lines = list(note.lines)
        moving = [fact for fact in self.held if fact not in self._gone]
        for fact, bullet in reversed(self._as_read):
            if fact in self._gone or fact in moving:
                remove_bullet(note, *fact.span)
            elif fact.bullet() != bullet:
                rewrite_bullet(note, fact, fact)
        text = "".join(note.lines)
        for fact in moving:
            text = add_fact(text, note.path, fact)
        return text


class _Settling:
    def __init__(self, live: _Bullets, retired: _Bullets, base: list[Fact], today: str) -> None:
        self._live, self._retired, self._today = live, retired, today
        self._base = {fact.id: fact for fact in base}
        self.doubles: list[Fact] = []  # retired here, in favour of another fact with the same words

    def one_bullet_each(self, sides: list[list[Fact]]) -> None:
        """Both sides recorded the fact, or both edited its bullet. Two rewordings become a dispute."""
        ours, theirs = (Counter(fact.id for fact in facts) for facts in sides)
        for shared_id, bullets in self._live.by_id().items():
            if len(bullets) <= max(ours[shared_id], theirs[shared_id]):
                continue  # a person may well type the same short bullet under two headings
            old = self._base.get(shared_id)
            reworded = {comparable(x.text): x for x in bullets if not old or comparable(x.text) != comparable(old.text)}
            if len(reworded) > 1:
                self._live.remove([fact for fact in bullets if fact not in reworded.values()])
                for fact in reworded.values():
                    _make_correction(fact)
                continue
            best = min(bullets, key=_preference)
            for other in bullets:
                if old and other is not best:
                    best.text = changed_one(old.text, other.text, best.text)
                    best.anchor_tokens = changed_one(old.anchor_tokens, other.anchor_tokens, best.anchor_tokens)
                    best.kind = changed_one(old.kind, other.kind, best.kind)
            self._live.remove([fact for fact in bullets if fact is not best])

    def bury(self, spared: set[str]) -> None:
        """A retired fact loses its bullet. If the other side had reworded it, those words count as a correction."""
        graves = self._retired.by_id()
        for fact in self._live.facts:
            if fact.id not in graves or fact.id in spared:
                continue
            fates, old = graves[fact.id], self._base.get(fact.id)
            if not old or comparable(fact.text) in {comparable(each.text) for each in (old, *fates)}:
                self._live.remove([fact])
                continue
            _make_correction(fact)
            if any(fate.status == RETRACTED for fate in fates):
                self._live.hold(fact)

    def one_fact_for_the_same_words(self, sides: list[list[Fact]]) -> None:
        """As when one side logged the words and the other reached them by a correction."""
        groups: dict[str, list[Fact]] = {}
        for fact in self._live.facts:
            if not fact.retired:
                groups.setdefault(comparable(fact.text), []).append(fact)
        known = [Counter(comparable(fact.text) for fact in facts if not fact.retired) for facts in sides]
        for words, facts in groups.items():
            if len(facts) <= max(1, *(side[words] for side in known)):
                continue
            # Every clone must pick the same one, or two merges could each retire the other's choice.
            kept, *rest = sorted(facts, key=lambda x: (not x.is_current, not x.replaces, x.id))
            self._live.remove(rest)
            for fact in rest:
                if fact.source == "user":
                    kept.source = "user"
                if fact.id != kept.id:
                    double = deepcopy(fact)
                    double.status = SUPERSEDED
                    double.successor = kept.id
                    double.retired_on = self._today
                    self.doubles.append(double)

    def one_fate_each(self) -> None:
        """Both sides retired the fact. Two corrections are a dispute; a correction of a forgotten fact is held."""
        graves, standing = self._retired.by_id(), {fact.id: fact for fact in self._live.facts}
        successors: dict[str, set[str]] = {}
        for fact in [*self._retired.facts, *self.doubles, *standing.values()]:
            if fact.successor:
                successors.setdefault(fact.id, set()).add(fact.successor)
            if fact.replaces:  # an earlier merge kept only one rival's name in `by`
                successors.setdefault(fact.replaces, set()).add(fact.id)
        for dead_id, fates in graves.items():
            if len(fates) == 1:
                continue
            if len({fate.successor for fate in fates}) == 1:  # both did the same, perhaps on different days
                self._retired.remove(sorted(fates, key=Fact.bullet)[1:])
                continue
            heirs = [standing[each] for each in _descendants(dead_id, successors) if each in standing]
            current = [heir for heir in heirs if heir.is_current]
            kept = min(fates, key=lambda fate: (fate.status != RETRACTED, fate.bullet()))
            self._retired.remove([fate for fate in fates if fate is not kept])
            for heir in sorted(current, key=lambda fact: fact.id):
                if kept.status == RETRACTED:
                    self._live.hold(heir)
                elif len(current) > 1:
                    heir.replaces = dead_id  # it may descend from the fact by way of several corrections


def _preference(fact: Fact) -> tuple[bool, bool, bool, str]:
    """A ticked todo, then what was accepted, then the user's own word, then the earliest."""
    return (not fact.retired, not fact.is_current, fact.source != "user", fact.date or "9")


def _make_correction(fact: Fact) -> None:
    fact.replaces = fact.id
    fact.id = fact_id(fact.path, fact.text, fact.id)


def _descendants(ancestor: str, successors: dict[str, set[str]]) -> set[str]:
    found: set[str] = set()
    waiting = [ancestor]
    while waiting:
        new = successors.get(waiting.pop(), set()) - found
        found |= new
        waiting += new
    return found - {ancestor}
