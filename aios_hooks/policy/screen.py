"""What any text passes through on its way into a scope: the redactor, then the wall."""

from aios_hooks.errors import AiosError
from aios_hooks.policy.wall import Wall
from aios_hooks.redact.redactor import find_secrets, redact
from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault


class Screen:
    def __init__(self, vault: Vault, scope: str) -> None:
        if scope and not vault.scopes:
            raise AiosError(
                f"{layout.SCOPES} is missing or lists no scope, so the wall is unknown. Restore it with git."
            )
        self._scope = scope
        self._wall = Wall(vault.scopes)

    def admit(self, text: str) -> str:
        """For what someone asks to store: redacted, or refused if it belongs behind the wall."""
        text = redact(text)
        if self._wall.crossing(self._scope, text):
            # The other scope is not named: the caller may have no right to know of it.
            raise AiosError(
                f"The wall keeps this text out of scope {self._scope}: it holds a walled word of another scope. "
                "Record it in that scope, or reword it."
            )
        return text

    def mask(self, text: str) -> str:
        """For what is captured in passing, where there is nobody to refuse."""
        return self._wall.mask(self._scope, redact(text))

    def findings(self, text: str) -> list[tuple[int, str]]:
        """For the vault's owner: each line's number, and what it holds. No secret is repeated."""
        found = [(number, f"a secret ({kind})") for number, kind in find_secrets(text)]
        if self._scope and self._wall.crossing(self._scope, text):
            crossings = ((n, self._wall.crossing(self._scope, line)) for n, line in enumerate(text.split("\n"), 1))
            found += [(number, f"a walled word of scope {other}") for number, other in crossings if other]
        return sorted(found)
