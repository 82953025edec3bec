"""A rule's check."""

import os

from aios_hooks.guard.scene import is_within


class Check:
    """`command` is a pattern for a step of a shell command, and `text` a regular expression; either may be empty.

    `under` is a folder of the checkout. A check that is not `enforced` only reminds.
    """

    def __init__(
        self, rule_id: str, rule: str, date: str, *, command: str = "", text: str = "", under: str = "", enforced: bool
    ) -> None:
        self.rule_id = rule_id
        self.rule = rule
        self.date = date
        self.command = command
        self.text = text
        self.under = under
        self.enforced = enforced

    def covers(self, path: str, checkout: str) -> bool:
        return is_within(os.path.realpath(path.replace("\0", "")), os.path.join(checkout, self.under).rstrip("/"))

    def quoted(self) -> str:
        """The rule in its own words, with its date and its id."""
        return f'"{self.rule}" ({", ".join(filter(None, (self.date, "id " + self.rule_id)))})'
