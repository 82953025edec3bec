"""What a session is working on, as far as its prompts tell. It is kept for the tool calls that follow them."""

from aios_hooks import machine
from aios_hooks.capture.session import session_key
from aios_hooks.vault.vault import Vault

_FADING = 0.7  # of an earlier prompt's weights, at each prompt that has a subject of its own
_LEAST_WEIGHT = 0.2
_MOST_TERMS = 24


class Task:
    """`weights` holds the terms of the latest prompts, and `rows` the precedents that came nearest to them."""

    def __init__(self, vault: Vault, session_id: str) -> None:
        self._path = f"{vault.state}/sessions/tasks/{session_key(session_id)}"
        saved = machine.load_state(self._path)
        self.weights: dict[str, float] = saved.get("weights", {})
        self.rows: list[int] = saved.get("rows", [])

    def go_on_with(self, weights: dict[str, float], rows: list[int]) -> None:
        """Take in a new prompt. One such as "yes, do that" leaves the task as it was."""
        if self.weights and sum(weights.values()) < 1:
            return
        faded = {term: weight * _FADING for term, weight in self.weights.items() if weight * _FADING >= _LEAST_WEIGHT}
        merged = faded | weights
        self.weights = {term: merged[term] for term in sorted(merged, key=merged.__getitem__)[-_MOST_TERMS:]}
        self.rows = rows
        machine.save_state(self._path, {"weights": self.weights, "rows": self.rows})
