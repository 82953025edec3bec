"""What hooks and install.py hand to ingest. Hidden, and private to them."""

import typer

from aios_hooks.gateway.caller import command_line
from aios_hooks.vault.vault import open_vault


def register(app: typer.Typer) -> None:
    app.command("offer-auto", hidden=True)(offer_auto)
    app.command("learn", hidden=True)(learn)
    app.command("distil", hidden=True)(distil)


def offer_auto() -> None:
    """Ask, once, whether a model should read each session: a person at a terminal, or through the agent that calls."""
    from aios_hooks.ingest.engines import choice, consent

    caller = command_line()
    if not (caller.person or caller.model) or not (offer := consent.offer()):
        return
    print(f"\n{offer.explanation}")
    if caller.model:
        print(
            "Ask the user: switch that on? "
            f"For a yes, run `aios engine {offer.engine} --auto`. For a no, run `aios engine --no-auto`."
        )
        return
    try:
        agreed = typer.confirm("Switch that on?", default=False)
    except typer.Abort:
        return  # no answer, so the next install asks again
    if agreed:
        print(*consent.describe_auto(choice.choose(offer.engine, auto=True)))
    else:
        choice.switch_off_auto()
        print(f"It stays off. `aios engine {offer.engine} --auto` switches it on.")


def learn(key: str) -> None:
    """For hooks: run the rules over a project's queue, and then set its model going if the user has said yes to one."""
    from aios_hooks.hooks.upkeep import start_model
    from aios_hooks.ingest import automatic

    vault = open_vault()
    project = vault.project(*key.split("/"))
    automatic.learn(vault, project)
    start_model(vault, project)


def distil(key: str) -> None:
    """For hooks: have the model read a project's new sessions."""
    from aios_hooks.ingest import automatic

    vault = open_vault()
    automatic.distil(vault, vault.project(*key.split("/")))
