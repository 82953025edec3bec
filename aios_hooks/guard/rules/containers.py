"""Containers. Images and containers can be made again; volumes cannot."""

from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import Call
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_VALUED = "-f -p -H -c --file --project-name --project-directory --profile --env-file --context --host"


def check(call: Call, scene: Scene) -> Verdict | None:
    words = Options(call.args, _VALUED, leading=True).operands
    if words[:1] in (["compose"], ["container"]):
        words = Options(words[1:], _VALUED, leading=True).operands
    verb, options = "".join(words[:1]), Options(words[1:])
    action = "".join(options.operands[:1])
    if options.has("--help --dry-run"):
        return None
    instead = "docker volume ls"
    if verb in ("down", "rm") and options.has("-v --volumes --volume"):
        what, instead = "delete volumes", "docker compose down" if verb == "down" else "docker stop CONTAINER"
    elif verb == "volume" and action in ("rm", "remove", "prune"):
        what = "delete volumes"
    elif verb == "system" and (action == "reset" or (action == "prune" and options.has("--volumes"))):
        what, instead = "delete every unused volume", "docker system prune"
    elif verb == "rm" and options.has("-f --force") and (options.has("-a --all") or _names_every_container(call)):
        what, instead = "remove every container on this machine", "docker container prune"
    else:
        return None
    return Verdict(ASK, "containers", f"`{clipped(call.line())}` would {what}, with the data inside.", instead)


def _names_every_container(call: Call) -> bool:
    listings = [other for other in call.quoted_calls if "ps" in other.args or "ls" in other.args]
    return any(not Options(listing.args).has("-f --filter") for listing in listings)
