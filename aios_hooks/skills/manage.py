"""Making, enabling and disabling the user's skills."""

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.splice import add_lines, remove_lines
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.notes.frontmatter import read_header, set_field
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.redact.redactor import redact
from aios_hooks.setup.bundle import bundled
from aios_hooks.setup.recipes import user_recipes, vault_recipes
from aios_hooks.setup.wiring.skill_links import link_skills, taken_places
from aios_hooks.skills.check import BUILT_IN, FATAL, UNWRITTEN, check_skill
from aios_hooks.vault import layout
from aios_hooks.vault.skills import (
    FOLDER,
    SECTION,
    active_lines,
    enabled_skills,
    is_skill_name,
    require_skill,
    skill_file,
    skill_names,
)
from aios_hooks.vault.vault import Vault


def new_skill(vault: Vault, caller: Caller, name: str, description: str = "", text: str = "") -> str:
    """A skill that is not enabled yet, from `text` or else from the template. Returns its path."""
    if not is_skill_name(name):
        raise UsageError(f"{name!r} cannot name a skill. Use up to 64 lower-case letters, digits and single hyphens.")
    _require_free(name)
    text = text.strip() + "\n" if text.strip() else (bundled("templates") / "skill.md").read_text("utf-8")
    if (header := read_header(text)).fault:
        raise UsageError(f"Line {header.fault_line}: {header.fault}")
    text = set_field(text, "name", name)
    if description or "description" not in header.fields:
        text = set_field(text, "description", description or f"{UNWRITTEN} say what it does, and when to use it.")
    if read_header(text).fault:
        raise UsageError("Give the description in the text or with --description, not both.")

    def work(transaction: Transaction) -> None:
        if vault.exists(f"{FOLDER}/{name}"):
            raise AiosError(f"The skill {name} exists. Edit {vault.path(skill_file(name))}, or choose another name.")
        transaction.write(skill_file(name), redact(text))

    write(vault, caller, f"Add the skill {name}", work)
    return skill_file(name)


def enable_skill(vault: Vault, caller: Caller, name: str) -> list[str]:
    """Also commits its files as they stand, so that another machine gets what this one has."""
    require_skill(name, skill_names(vault))
    if fatal := next((each for each in check_skill(vault, name).findings if each.rule in FATAL), None):
        raise AiosError(f"The skill cannot be enabled. {fatal.path}, line {fatal.line}: {fatal.message}")
    _require_free(name)
    if taken := taken_places(vault, name):
        raise AiosError(f"{taken[0]} is something of your own. Move it away, or rename the skill.")

    def work(transaction: Transaction) -> None:
        text = transaction.read(layout.MASTER_PROMPT)
        if name not in active_lines(text).values():
            transaction.write(layout.MASTER_PROMPT, add_lines(text, SECTION, [f"- {name}: `{skill_file(name)}`"]))
        # Hidden files were not checked for secrets.
        transaction.include(path for path in transaction.git.changed([f"{FOLDER}/{name}"]) if "/." not in path)

    write(vault, caller, f"Enable the skill {name}", work)
    return link_skills(vault)


def disable_skill(vault: Vault, caller: Caller, name: str) -> list[str]:
    require_skill(name, [*skill_names(vault), *enabled_skills(vault)])

    def work(transaction: Transaction) -> None:
        text = transaction.read(layout.MASTER_PROMPT)
        if lines := {line for line, named in active_lines(text).items() if named == name}:
            transaction.write(layout.MASTER_PROMPT, remove_lines(text, SECTION, lines))

    write(vault, caller, f"Disable the skill {name}", work)
    return link_skills(vault)


def _require_free(name: str) -> None:
    shipped = {x.split("/")[1].removesuffix(".md") for x in (*user_recipes(), *vault_recipes()) if x[:6] != "agents"}
    if name in BUILT_IN or name in shipped:
        raise UsageError(f"A skill named {name} would hide the command /{name}. Choose another name.")
