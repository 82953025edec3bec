"""Which engine this machine's user has chosen.

The choice is kept outside the vault. A vault is synced, and whoever can push to it must not thereby run a program here,
or have memory and a key sent to an endpoint of theirs.
"""

import json
import os
import shlex
import shutil
from functools import partial
from pathlib import Path
from urllib.parse import urlsplit

from pydantic import BaseModel, ValidationError

from aios_hooks import machine
from aios_hooks.background import chosen_engine
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.formats.hashing import short_hash
from aios_hooks.ingest.engines import claude, codex, command, gemini, openai
from aios_hooks.ingest.engines.call import Answer, Call, Engine
from aios_hooks.vault import layout
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import Vault

RULES = Engine("rules")
# The engines that run an agent client, on the login that the user has. Each is named for its program.
CLIENT_ENGINES = {
    "claude": ("Claude Code", claude.ask),
    "codex": ("Codex", codex.ask),
    "gemini": ("Gemini CLI", gemini.ask),
}
_HOW = {
    "rules": "aios engine rules",
    **{name: f"aios engine {name} [--model NAME]" for name in CLIENT_ENGINES},
    "openai": "aios engine openai --url URL --model NAME [--key-variable NAME]",
    "command": "aios engine command --command 'PROGRAM ARGS'",
}


class Setup(BaseModel):
    model: str = ""
    url: str = ""
    key_variable: str = ""
    argv: list[str] = []


class Choice(BaseModel):
    engine: str = "rules"
    engines: dict[str, Setup] = {}
    auto: bool | None = None  # whether the engine runs by itself after sessions; None until the user has said


def load_choice() -> Choice:
    try:
        return Choice.model_validate_json(_path().read_bytes())
    except FileNotFoundError:
        return Choice()
    except ValidationError:
        raise AiosError(f"{_path()} is damaged. Delete it, and choose again with `aios engine NAME`.") from None


def choose(
    name: str,
    *,
    model: str = "",
    url: str = "",
    key_variable: str = "",
    command_line: str = "",
    auto: bool | None = None,
) -> Choice:
    """Make `name` this machine's engine. With no options, it is set up as it was last."""
    name, choice = known_name(name), load_choice()
    if auto and name == "rules":
        raise UsageError("The rules run by themselves already. Name a model's engine: `aios engine claude --auto`.")
    given = {"--model": model, "--url": url, "--key-variable": key_variable, "--command": command_line}
    if stray := [flag for flag, value in given.items() if value and flag not in _HOW[name]]:
        raise UsageError(f"The {name} engine takes no {stray[0]}. Use: {_HOW[name]}")
    # Never merged with the old options: a new endpoint must not inherit the old one's key.
    setup = Setup(model=model, url=url, key_variable=key_variable, argv=_argv(command_line))
    setup = setup if any(given.values()) else choice.engines.get(name, setup).model_copy()
    if name in CLIENT_ENGINES:
        if not (program := shutil.which(name)):
            raise AiosError(f"`{name}` is not on PATH. Install {CLIENT_ENGINES[name][0]} first.")
        setup.argv = [os.path.abspath(program)]
    _require_complete(name, setup)
    if name == "openai":
        _check_endpoint(setup)
    if auto is not None:
        choice.auto = auto
    elif choice.auto and (name, setup) != (choice.engine, choice.engines.get(name)):
        choice.auto = False  # the yes was to another engine, at another price
    choice.engine = name
    if name != "rules":
        choice.engines[name] = setup
    return _saved(choice)


def switch_off_auto() -> Choice:
    """The way back from `--auto`, which must work even if the engine's program is gone."""
    return _saved(load_choice().model_copy(update={"auto": False}))


def engine_for(vault: Vault, project: Project, asked: str = "") -> Engine:
    """The engine that was asked for, else the vault's, else this machine's."""
    if is_kept_from_models(vault, project):
        return RULES
    if asked:
        return named_engine(asked)
    if not (wished := vault.setting("ingest.engine", project)):
        return named_engine(load_choice().engine)
    if (wished := known_name(wished)) != "rules" and (
        load_choice().engine == "rules" or wished not in load_choice().engines
    ):
        raise AiosError(
            f"{layout.SETTINGS} asks for the {wished} engine, which has not been chosen on this machine. "
            f"Choose it with `{_HOW[wished]}`, or pass --engine rules."
        )
    return named_engine(wished)


def is_kept_from_models(vault: Vault, project: Project) -> bool:
    values = vault.settings()["values"]
    own = (values.get(owner, {}).get("ingest.engine", "").lower() for owner in (project.key, project.scope))
    return next(filter(None, own), "") == "rules"


def named_engine(name: str) -> Engine:
    if (name := known_name(name)) == "rules":
        return RULES
    setup = load_choice().engines.get(name, Setup())
    _require_complete(name, setup)
    if name in CLIENT_ENGINES:
        ask = partial(_ask_client, name, setup)
    elif name == "openai":
        ask = partial(openai.ask, setup.url, setup.model, setup.key_variable)
    else:
        ask = partial(command.ask, setup.argv)
    return Engine(name, short_hash(name, setup.model_dump_json()), ask)


def _ask_client(name: str, setup: Setup, call: Call) -> Answer:
    """The program is also looked for where it stood when the engine was chosen, since a scheduler's PATH is bare."""
    title, ask = CLIENT_ENGINES[name]
    program = shutil.which(name) or shutil.which("".join(setup.argv[:1]))
    if not program:
        return Answer(failure=f"`{name}` is not on PATH. Install {title}, or choose another with `aios engine`")
    return ask(os.path.abspath(program), setup.model, call)


def known_name(name: str) -> str:
    if (name := name.strip().lower()) not in _HOW:
        raise UsageError(f"There is no engine {name[:40]!r}. Choose from {', '.join(_HOW)}.")
    return name


def describe(choice: Choice) -> str:
    setup = choice.engines.get(choice.engine, Setup())
    key = f", with the key in ${setup.key_variable}" if setup.key_variable else ""
    details = {
        "claude": f"briefs go to Claude Code's {setup.model or claude.DEFAULT_MODEL} model, on your account",
        "codex": f"briefs go to Codex's {setup.model or 'usual'} model, on your account",
        "gemini": f"briefs go to Gemini CLI's {setup.model or 'usual'} model, on your account",
        "openai": f"briefs go to {json.dumps(setup.model)} at {setup.url}{key}",
        "command": f"briefs go to `{shlex.join(setup.argv)}`",
    }
    return f"This machine's engine is {choice.engine}: {details.get(choice.engine, 'no model is used')}."


def _require_complete(name: str, setup: Setup) -> None:
    if (name == "openai" and not (setup.url and setup.model)) or (name == "command" and not setup.argv):
        raise UsageError(f"The {name} engine is not set up on this machine. Run: {_HOW[name]}")


def _check_endpoint(setup: Setup) -> None:
    try:
        parts = urlsplit(setup.url)
        usable = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0 and "@" not in parts.netloc
    except ValueError:
        usable = False
    if not usable:
        raise UsageError("--url must be like http://localhost:11434/v1, with no password in it.")
    if setup.key_variable and not (setup.key_variable.isidentifier() and setup.key_variable.isupper()):
        raise UsageError("--key-variable takes the name of a variable, such as OPENAI_API_KEY, and not the key.")


def _argv(command_line: str) -> list[str]:
    """With whole paths, because it will run in another folder, and under a scheduler with another PATH."""
    try:
        words = [os.path.expanduser(word) for word in shlex.split(command_line)]
    except ValueError as error:
        raise UsageError(f"--command cannot be split into words: {error}.") from None
    if not words:
        return []
    if not (program := shutil.which(words[0])):
        raise UsageError(f"--command: {words[0]} is not a program. Check its path, and that it is executable.")
    rest = (os.path.abspath(x) if ("." in x or "/" in x) and os.path.isfile(x) else x for x in words[1:])
    return [os.path.abspath(program), *rest]


def _saved(choice: Choice) -> Choice:
    machine.write_atomically(str(_path()), choice.model_dump_json(indent=2, exclude_defaults=True).encode())
    return choice


def _path() -> Path:
    return Path(chosen_engine.choice_path())
