"""Turning the facts that were found for an agent into one block of text, with a receipt for each."""

from aios_hooks.capture.given import Given
from aios_hooks.capture.receipts import FILE, START
from aios_hooks.formats.text import utf16_length
from aios_hooks.recall.places.folders import holds_at
from aios_hooks.recall.places.index import PlaceIndex
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

TYPE_CHECKING = False
if TYPE_CHECKING:
    from aios_hooks.formats.fact import Fact

_ROOM, _ROOM_FOR_RULES = 2500, 5000
_MAX_NAMED = 4  # that a fact's words name a place is weaker evidence than an anchor
_CHECK_SECONDS = 0.02
_RULES_PREFACE = "More Rules from AIOS memory. Follow them as the user's standing wishes:"
_RULES_FRAME = 120  # the preface and the fence


class _Entry:
    """A fact to give. Once it is given, `key` is marked, so that it is not given in this way again."""

    __slots__ = ("cause", "fact", "key", "occasion")

    def __init__(self, fact: "Fact", key: str, occasion: str, cause: str) -> None:
        self.fact = fact
        self.key = key
        self.occasion = occasion
        self.cause = cause


class Delivery:
    """Collects facts in order of worth. `where` lists the paths being worked on, for facts that hold in one folder."""

    def __init__(self, vault: Vault, project: Project, given: Given, index: PlaceIndex) -> None:
        self._vault = vault
        self._project = project
        self._given = given
        self._index = index
        self._known = given.keys()
        self._entries: dict[str, _Entry] = {}
        self._spent_names: list[str] = []
        self._named = 0
        self.rules_left = 0

    def add(self, ids: list[str], occasion: str, cause: str, *, where: list[str], remind: bool = False) -> None:
        """Add the facts that the agent lacks. With `remind`, a fact that it had earlier is given once more."""
        for fact_id in ids:
            key = f"reminded {fact_id}" if remind else fact_id
            if key in self._known or fact_id in self._entries:
                continue
            fact = self._fact(fact_id)
            if fact and holds_at(fact, where, "" if occasion == FILE else cause):
                self._entries[fact_id] = _Entry(fact, key, occasion, cause)

    def add_named(self, by_name: dict[str, list[str]], occasion: str, cause: str, *, where: list[str]) -> None:
        """Add a few of the facts that name a place. A name calls once, so that it does not dredge up ever more."""
        for name, ids in by_name.items():
            name_key = f"{occasion} {name}"
            if name_key in self._known:
                continue
            named_before = self._named
            for fact_id in ids:
                if self._named < _MAX_NAMED:
                    size = len(self._entries)
                    self.add([fact_id], occasion, cause, where=where)
                    self._named += len(self._entries) - size
            if self._named > named_before:
                self._spent_names.append(name_key)

    def text(self, preface: str, room_for_rules: int = _ROOM_FOR_RULES) -> str:
        """The text for the agent. Of what does not fit, rules wait for the next occasion and the rest is counted."""
        if not self._entries:
            return ""
        from aios_hooks.recall.show.fence import fenced
        from aios_hooks.recall.show.importance import is_binding

        lines = self._lines()
        shown: list[_Entry] = []
        passed_over: list[_Entry] = []
        length = 0
        for entry in sorted(self._entries.values(), key=lambda entry: not is_binding(entry.fact)):
            room = room_for_rules if is_binding(entry.fact) else _ROOM
            cost = utf16_length(lines[entry.fact.id]) + 1
            if not shown or length + cost <= room:
                shown.append(entry)
                length += cost
            elif is_binding(entry.fact):
                self.rules_left += 1
            else:
                passed_over.append(entry)
        self._record(shown, passed_over)
        text = f"{preface}\n{fenced([lines[entry.fact.id] for entry in shown])}"
        if passed_over:
            text += f"\n{len(passed_over)} more: see `aios facts`."
        return text

    def _fact(self, fact_id: str) -> "Fact | None":
        from aios_hooks.formats.fact import parse_fact

        bullets = self._index.part("facts")["bullets"]
        if fact_id not in bullets:  # its note changed a moment ago
            return None
        path, bullet = bullets[fact_id]
        fact = parse_fact(bullet.removeprefix("- "), "fact", path)
        fact.id = fact_id
        return fact

    def _lines(self) -> dict[str, str]:
        from aios_hooks.recall.show.labels import check_facts, fact_line

        facts = [entry.fact for entry in self._entries.values()]
        checks = check_facts(self._vault, self._project, facts, _CHECK_SECONDS)
        rivalries = self._index.part("facts")["rivalries"]
        return {
            fact.id: fact_line(fact, checks.get(fact.id, "none"), rivalries.get(fact.id, ""), self._vault.people)
            for fact in facts
        }

    def _record(self, shown: list[_Entry], passed_over: list[_Entry]) -> None:
        by_cause: dict[tuple[str, str], list[str]] = {}
        for entry in shown:
            by_cause.setdefault((entry.occasion, entry.cause), []).append(entry.fact.id)
        for (occasion, cause), ids in by_cause.items():
            self._given.add(ids, occasion, cause)
        self._given.mark([*self._spent_names, *(entry.key for entry in shown + passed_over)])


def owed_rules(vault: Vault, project: Project, given: Given, folder: str, room: int) -> str:
    """The rules that did not fit at the agent's start, or as many of them as fit in `room` characters."""
    index = PlaceIndex(vault, project)
    delivery = Delivery(vault, project, given, index)
    delivery.add(index.part("facts")["binding"], START, "", where=[folder])
    text = delivery.text(_RULES_PREFACE, room - _RULES_FRAME)
    given.set_owed(bool(delivery.rules_left))
    return text
