"""Choosing which whole lines of the start context fit, so that no layer crowds out the others."""

from aios_hooks.formats.text import utf16_length
from aios_hooks.recall.context.layers import Item

# Each layer is sure of its share. What one leaves unused goes to the others, in this order.
_SHARES = {
    "rules": 0.14,
    "facts": 0.38,
    "corrections": 0.07,
    "profile": 0.15,
    "left-off": 0.13,
    "hot": 0.08,
    "map": 0.05,
}
_SHARES_AFTER_COMPACTION = {**_SHARES, "left-off": 0.26, "facts": 0.25}
_BINDING_SHARE = 0.75  # taken before the layers share the rest
_HEADING_MARKUP = len("## \n")


def choose(layers: dict[str, list[Item]], room: int, *, after_compaction: bool = False) -> set[Item]:
    """The items that fit in `room` characters. Each layer lists its items by importance."""
    budget = _Budget(room)
    shares = _SHARES_AFTER_COMPACTION if after_compaction else _SHARES
    budget.take_leading(layers["rules"], room * shares["rules"])
    binding = [item for name in shares for item in layers[name] if item.is_binding]
    budget.take_any(binding, budget.room * _BINDING_SHARE)
    shared = budget.room
    for name, share in shares.items():
        budget.take_leading(layers[name], shared * share)
    budget.take_any(binding, budget.room)
    for name in shares:
        budget.take_any(layers[name], budget.room)
    return budget.chosen


class _Budget:
    def __init__(self, room: int) -> None:
        self.room = room
        self.chosen: set[Item] = set()
        self._headings: set[str] = set()

    def take_leading(self, items: list[Item], allowance: float) -> None:
        """Take items up to the first that does not fit, so that small ones cannot push out a more important one."""
        floor = max(self.room - allowance, 0)
        for item in items:
            if not self._take(item, floor):
                return

    def take_any(self, items: list[Item], allowance: float) -> None:
        """Take every item that fits."""
        floor = max(self.room - allowance, 0)
        for item in items:
            self._take(item, floor)

    def _take(self, item: Item, floor: float) -> bool:
        if item in self.chosen:
            return True
        cost = utf16_length(item.line) + 1
        if item.heading not in self._headings:
            cost += utf16_length(item.heading) + _HEADING_MARKUP
        if self.room - cost < floor:
            return False
        self.chosen.add(item)
        self._headings.add(item.heading)
        self.room -= cost
        return True
