"""Adding a scope."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.table import add_row, remove_rows
from aios_hooks.formats.text import composed
from aios_hooks.gateway.notes.knowledge_map import list_notes
from aios_hooks.gateway.store.transaction import Transaction
from aios_hooks.policy.wall import compile_tokens
from aios_hooks.vault import layout
from aios_hooks.vault.manifests import read_scopes


def checked_name(name: str, what: str) -> str:
    """Lower case, because two names that differ only in case are one folder on macOS."""
    if not layout.is_name(folded := composed(name).lower()):
        raise UsageError(f"{name!r} cannot name a {what}. Use up to 64 letters, digits, dots, dashes and underscores.")
    return folded


def add_scope(
    transaction: Transaction,
    name: str,
    tokens: str = "",
    allow_from: tuple[str, ...] = (),
    *,
    coming: tuple[str, ...] = (),
) -> bool:
    """Add the scope, or fill in a wall that it lacks. False when it is already as asked.

    `coming` names scopes that the same transaction will add, which `allow_from` may name already.
    """
    scope, tokens = checked_name(name, "scope"), "" if tokens == "-" else tokens
    vault, text = transaction.vault, transaction.read(layout.SCOPES)
    known = {each.name: each for each in vault.scopes}
    allow_from = tuple(each.lower() for each in allow_from)
    if unknown := set(allow_from) - {*known, *map(str.lower, coming)}:
        raise UsageError(f"There is no scope {min(unknown)!r} to allow walled words from.")
    if "," in tokens and all(word.strip().isalnum() for word in tokens.split(",")):
        either = "|".join(word.strip() for word in tokens.split(","))
        raise UsageError(f"--tokens takes one regular expression, so a list would match nothing. Write '{either}'.")
    if tokens:
        try:
            compile_tokens(tokens)
        except AiosError as error:
            raise UsageError(str(error)) from None
    if old := known.get(scope):
        tokens, allow_from = tokens or old.tokens, allow_from or old.allow_from
        if (tokens, allow_from) == (old.tokens, old.allow_from):
            return False
        if old.tokens not in ("", tokens) or old.allow_from not in ((), allow_from):
            raise AiosError(f"Scope {scope} exists with another wall. Change its row in {vault.path(layout.SCOPES)}.")
        name, text = old.label, remove_rows(text, {old.line})
    text = add_row(text, [scope, name, tokens, "|".join(allow_from)])
    transaction.write(layout.SCOPES, text)
    vault.scopes[:] = read_scopes(text, layout.SCOPES)  # the new wall holds for the rest of this transaction
    list_notes(transaction, scope, {})
    transaction.log(scope, "scope", scope)
    return True
