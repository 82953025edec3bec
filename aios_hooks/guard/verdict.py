"""A stop. The guard has no way to say "allow": that would skip the user's own permission prompt."""

DENY = "deny"  # there is a safe way to the same end, so the agent can go on without the user
ASK = "ask"  # only the user can decide


class Verdict:
    """`instead` is a shell command that the guard accepts. `unsure` marks a stop made for want of knowledge."""

    __slots__ = ("decision", "instead", "reason", "rule", "unsure")

    def __init__(self, decision: str, rule: str, reason: str, instead: str = "", unsure: bool = False) -> None:
        self.decision = decision
        self.rule = rule
        self.reason = reason.replace("\0", "…")
        self.instead = "" if "\0" in instead else instead
        self.unsure = unsure

    def message(self) -> str:
        advice = f"Safe alternative: {self.instead}" if self.instead else ""
        last = "If this is really what the user wants, ask them to do it." if self.decision == DENY else ""
        return " ".join(filter(None, (f"AIOS guard ({self.rule}): {self.reason}", last, advice)))


def listed(names: list[str]) -> str:
    """A few of the names, and a count of the rest."""
    shown = ", ".join(clipped(name) for name in names[:6])
    return shown if len(names) <= 6 else f"{shown} and {len(names) - 6} more"


def clipped(text: str) -> str:
    """One short line. It is cut between words, so that a secret is never split where a redactor would miss it."""
    text = " ".join(text.split())
    return text if len(text) <= 200 else text[:200].rpartition(" ")[0] + " …"
