"""Settings that are valid TOML and yet do nothing, since a name in them is mistyped."""

from aios_hooks.vault import layout
from aios_hooks.vault.vault import Vault


def unheeded_settings(vault: Vault) -> list[str]:
    """A sentence or two on each kind, for the user."""
    warnings = unknown_owners(vault)
    if unknown := vault.settings()["unknown"]:
        names = ", ".join(unknown[:3])[:200]
        warnings.append(f"{layout.SETTINGS} has settings that this AIOS does not know, and ignores: {names}.")
    return warnings


def unknown_owners(vault: Vault) -> list[str]:
    """A warning for each `[project.…]` table that names neither a scope nor a project."""
    owners = [owner for owner in vault.settings()["values"] if owner]
    known = {scope.name for scope in vault.scopes} if owners else set()
    warnings = []
    for owner in owners:
        if owner in known or ("/" in owner and vault.exists(f"AIOS/Projects/{owner}.md")):
            continue
        name = owner.replace(".", "/").rpartition("/")[2]
        meant = next((f"{row.scope}/{row.name}" for row in vault.repos if row.name in (name, owner)), "SCOPE/NAME")
        if meant != owner:
            warnings.append(
                f'{layout.SETTINGS} has settings for "{owner[:80]}", which is no scope or project, '
                f'so they are ignored. Write [project."{meant}"].'
            )
    return warnings
