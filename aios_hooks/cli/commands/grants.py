"""grant, revoke, grants and token."""

from typing import Annotated

import typer

from aios_hooks.cli.options import JsonOption, show, warn
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import client_name, command_line
from aios_hooks.policy.grants import RIGHTS, Grant, parse_grants
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault, open_vault

Client = Annotated[str, typer.Argument(metavar="CLIENT", help="A name of your choice, as in `aios mcp --client`.")]


def register(app: typer.Typer) -> None:
    for command in (grant, revoke, grants, token):
        app.command()(command)


def grant(
    client: Client,
    target: Annotated[str, typer.Argument(metavar="SCOPE[/PROJECT]", help="A whole scope, or one project.")],
    rights: Annotated[str, typer.Option(metavar="LIST", help=f"Any of {','.join(RIGHTS)}.")] = "read",
    as_json: JsonOption = False,
) -> None:
    """Set a client's rights on a scope or a project.

    Example: aios grant cursor main/api --rights read,append
    """
    from aios_hooks.service.grants import grant as give

    given = give(open_vault(), command_line(), client, target, rights)
    whole = "" if given.name else "all of scope "
    show(
        _record(given), [f"{given.client} may now {', '.join(given.rights)} in {whole}{given.target}."], as_json=as_json
    )


def revoke(
    client: Client,
    target: Annotated[
        str, typer.Argument(metavar="SCOPE[/PROJECT]", help="By default all its grants.", show_default=False)
    ] = "",
    as_json: JsonOption = False,
) -> None:
    """Take a client's grants away, from its next call on. A scope's go with those on its projects."""
    from aios_hooks.service.grants import revoke as take

    vault = open_vault()
    gone = take(vault, command_line(), client, target)
    show([_record(x) for x in gone], [f"Revoked {x.client}'s grant on {x.target}." for x in gone], as_json=as_json)
    place = Project(gone[0].scope, gone[0].name)
    wider = [each for each in _grants(vault) if each.client == gone[0].client and each.covers(place)]
    warn(f"{x.client} can still {', '.join(x.rights)} there, by its grant on all of {x.target}." for x in wider)


def grants(as_json: JsonOption = False) -> None:
    """List the grants, and which clients have an access key here."""
    from aios_hooks.service.tokens import holders

    vault = open_vault()
    found, with_token = _grants(vault), holders(vault)
    lines = [f"{each.client:<16}  {each.target:<24}  {','.join(each.rights)}" for each in found]
    lines = lines or ["No client has a grant. Give one with `aios grant CLIENT SCOPE[/PROJECT]`."]
    lines += [f"With an access key for HTTP: {', '.join(with_token)}"] if with_token else []
    show([{**_record(each), "token": each.client in with_token} for each in found], lines, as_json=as_json)
    known = {scope.name for scope in vault.scopes} | {project.key.lower() for project in vault.projects()}
    for each in found:
        wrong = [f"{word!r} is not a right" for word in each.unknown]
        wrong += [] if each.target in known else [f"there is no {each.target}"]
        warn(f"{layout.GRANTS}, line {each.line}: {what}, so it gives nothing." for what in wrong)


def token(
    client: Client,
    withdraw: Annotated[bool, typer.Option("--revoke", help="End its access key, and issue no other.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Issue a client's access key for `aios mcp --http`. It is shown once, and ends the earlier one."""
    from aios_hooks.service import call_log, tokens

    vault, client = open_vault(), client_name(client)
    if withdraw:
        if client not in tokens.holders(vault):
            raise AiosError(f"{client} has no access key on this machine. `aios grants` lists those that do.")
        tokens.withdraw(vault, client)
        show({"client": client, "token": None}, [f"Ended {client}'s access key."], as_json=as_json)
    else:
        issued = tokens.issue(vault, client)
        show({"client": client, "token": issued}, [issued], as_json=as_json)
        if not any(each.client == client for each in _grants(vault)):
            warn([f"{client} has no grant yet. Give one with `aios grant {client} SCOPE[/PROJECT]`."])
    call_log.record("cli", "token", client, "revoked" if withdraw else "issued")


def _grants(vault: Vault) -> list[Grant]:
    return parse_grants(vault.read(layout.GRANTS))


def _record(given: Grant) -> dict[str, object]:
    return {"client": given.client, "target": given.target, "rights": list(given.rights)}
