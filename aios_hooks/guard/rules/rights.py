"""`aios` commands by which an agent would widen its rights, weaken the guard, run up a bill or speak for the user."""

from aios_hooks import machine
from aios_hooks.formats import fastjson
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.call import UNKNOWN, Call
from aios_hooks.guard.shell.options import Options
from aios_hooks.guard.verdict import ASK, Verdict, clipped

_LISTING = ("", "list", "status", "show", "check")
# They choose the vault, or tell `aios` that a model is calling.
_IDENTITY = ("AIOS_", "XDG_", "HOME", "CLAUDECODE", "GEMINI_CLI", "CODEX_", "COPILOT_CLI", "OPENCODE", "CURSOR_AGENT")
# Every option of the commands below that takes a value, so that `--model --help` is never taken for a call for help.
_VALUED = (
    "--scope --project --client --engine --remote --apply --model --url --key-variable --command --rights --port "
    "--accept --reject --confirm --at --from --tokens --allow-from --description --same-as"
)
_PROFILE_OPTIONS = ("--", "--scope", "--project", "--replace", "--json", "-h", "--help")
# What an agent may run instead, to show the user how things stand.
_LOOKS = {
    "grant": "grants", "revoke": "grants", "token": "grants", "mcp": "grants", "scope": "scope list",
    "review": "review --json", "engine": "engine", "ingest": "ingest --list", "schedule": "schedule status",
    "skill": "skill list",
}  # fmt: skip


def check(call: Call, scene: Scene) -> Verdict | None:
    args = call.args
    if call.name != "aios":
        at = args.index("-m") + 1 if "-m" in args else 0
        if not "".join(args[at : at + 1]).startswith("aios_hooks"):
            return None
        args = args[at + 1 :]
    if "profile" in args[:2]:  # its text may begin with a dash
        args = [x if x.partition("=")[0] in _PROFILE_OPTIONS else x.lstrip("-") or "-" for x in args]
    options = Options(args, _VALUED)
    # A dry run of ingest still calls the model.
    if options.has("-h --help") or (options.has("--dry-run") and options.operands[:1] != ["ingest"]):
        return None
    effect = _effect(options)
    if any(name.startswith(_IDENTITY) for name in call.env):
        effect = effect or ("act under another identity or on another vault" if options.operands else "")
    if not effect:
        return None
    reason = f"`{clipped(call.line())}` would {effect}, which is for the user to decide."
    return Verdict(ASK, "aios", reason, f"aios {_LOOKS.get(''.join(options.operands[:1]), 'status')}")


def _effect(options: Options) -> str:
    verb, action = [*options.operands, "", ""][:2]
    effects = {
        "grant": ("give a client rights", bool(action)),
        "revoke": ("take a client's rights away", bool(action)),
        "token": ("make or end a client's access key", bool(action)),
        "mcp": ("act as another client", True),
        "scope": ("change the scopes or the wall", action not in _LISTING),
        "wire": ("give a repo a scope's memory", not options.has("--check")),
        "unwire": ("switch the guard off for a repo", True),
        "uninstall": ("switch the guard off", True),
        "init": ("change the vault or its scopes", bool(action or options.flags)),
        "review": ("settle facts that are held for review", options.has("--accept --reject --confirm")),
        "profile": ("tell every later session about the user", len(options.operands) > 2),
        "forget": ("erase words beyond the reach of `aios undo`", options.has("--purge")),
        "engine": ("choose the program or endpoint that ingest sends memory to", bool(action)),
        "ingest": ("send memory to a model, at the user's cost", verb == "ingest" and _calls_model(options)),
        "undo": ("revert the vault's last change, whoever made it", True),
        "sync": ("change where or as whom the vault syncs", options.has("--remote --same-as")),
        "schedule": ("run or change what runs unattended", action not in _LISTING),
        "skill": ("change the skills of every agent session", action in ("enable", "disable")),
        "import": ("bring in another vault, or past sessions to ingest", action in ("vault", "sessions")),
    }
    # An unknown word may turn out to be an option or a subcommand. After `forget` it is a fact's id.
    if UNKNOWN in verb or (verb in effects and verb != "forget" and UNKNOWN in action + "".join(options.flags)):
        return "run a command that cannot be told"
    effect, applies = effects.get(verb, ("", False))
    return effect if applies else ""


def _calls_model(options: Options) -> bool:
    if options.has("--list --brief --apply"):
        return False
    return (options.value("--engine") or _chosen_engine()) != "rules"


def _chosen_engine() -> str:
    """As `aios engine` stored it. Without that choice, no setting in the vault can bring in a model."""
    try:
        with open(f"{machine.config_dir()}/engine.json", encoding="utf-8") as file:
            choice = fastjson.loads(file.read())
    except FileNotFoundError:
        return "rules"
    except (OSError, ValueError):
        return UNKNOWN
    return str(choice.get("engine", "rules")) if isinstance(choice, dict) else UNKNOWN
