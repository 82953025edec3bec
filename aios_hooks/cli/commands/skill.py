"""skill new, list, enable, disable and check."""

from dataclasses import asdict
from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, file_text, show, text_from, warn
from aios_hooks.formats.text import one_line, shorten
from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault

Name = Annotated[str, typer.Argument(metavar="NAME")]
_NONE = "No skill yet. Make one with `aios skill new NAME`."


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Make, check and enable your own skills.", no_args_is_help=True)
    for command in (skill_new, skill_list, skill_enable, skill_disable, skill_check):
        group.command(command.__name__.removeprefix("skill_"))(command)
    app.add_typer(group, name="skill")


def skill_new(
    name: Name,
    file: Annotated[
        str, typer.Argument(metavar="FILE", help="Its Markdown, or - for standard input.", show_default=False)
    ] = "",
    description: Annotated[
        str, typer.Option(metavar="TEXT", help="What it does, and when to use it.", show_default=False)
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Make a skill. No client sees it until it is enabled.

    Example: aios skill new release-notes --description "Draft release notes. Use before tagging."
    """
    from aios_hooks.connections.references import refuse_key_file
    from aios_hooks.skills.manage import new_skill

    vault = open_vault()
    refuse_key_file(vault, file)
    text = file_text(file) if file else ""
    path = new_skill(vault, command_line(), name, description and text_from(description), text)
    said = f"Wrote {vault.path(path)}. When it is ready, run `aios skill enable {name}`."
    show({"name": name, "path": path}, [said], as_json=as_json)


def skill_list(as_json: JsonOption = False) -> None:
    """List the skills, and which are enabled."""
    from aios_hooks.setup.wiring.skill_links import is_linked
    from aios_hooks.skills.check import check_skills

    vault = open_vault()
    skills = check_skills(vault)
    records = [{"name": x.name, "enabled": x.enabled, "description": x.description} for x in skills]
    lines = [f"{'enabled' if x.enabled else 'disabled':<9} {x.name}  {shorten(x.description, 80)}" for x in skills]
    show(records, lines or [_NONE], as_json=as_json)
    if behind := [x.name for x in skills if x.description and x.enabled != is_linked(vault, x.name)]:
        warn([f"This machine's links are out of step for {', '.join(behind)}. Run `aios init`."])


def skill_enable(name: Name) -> None:
    """Link a skill where clients find it, and list it in the vault's AGENTS.md."""
    from aios_hooks.skills.manage import enable_skill

    warn(enable_skill(open_vault(), command_line(), name))
    print(f"Enabled {name}. A new agent session has it.")


def skill_disable(name: Name) -> None:
    """Unlink a skill. Its files stay in the vault."""
    from aios_hooks.skills.manage import disable_skill

    warn(disable_skill(open_vault(), command_line(), name))
    print(f"Disabled {name}.")


def skill_check(
    name: Annotated[str, typer.Argument(metavar="NAME", help="By default all.", show_default=False)] = "",
    as_json: JsonOption = False,
) -> None:
    """Find what clients would silently ignore, and estimate what each skill costs."""
    from aios_hooks.skills.check import check_skills
    from aios_hooks.vault.skills import require_skill

    skills, lines = check_skills(open_vault()), []
    if name:
        require_skill(name, [each.name for each in skills])
        skills = [each for each in skills if each.name == name]
    for skill in skills:
        tokens = skill.tokens
        lines.append(
            f"{skill.name}: about {tokens.description:,} tokens at every start (description), "
            f"{tokens.body:,} on use (body), {tokens.files:,} on demand (files)"
        )
        lines += ["  " + one_line(f"{x.path}:{x.line}: {x.rule}: {x.message}") for x in skill.findings]
    show([asdict(skill) for skill in skills], lines or [_NONE], as_json=as_json)
    raise typer.Exit(any(skill.findings for skill in skills))
