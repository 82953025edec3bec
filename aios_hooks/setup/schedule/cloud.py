"""The GitHub Actions workflow that ingests a vault where it is hosted."""

import json
import re
import shlex
import time
from urllib.parse import urlsplit

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.transaction import Transaction, write
from aios_hooks.ingest.engines.choice import Setup, known_name, load_choice, named_engine
from aios_hooks.ingest.engines.claude_endpoint import ENDPOINT_VARIABLES, session_environment
from aios_hooks.redact.redactor import find_secrets
from aios_hooks.setup.bundle import bundled
from aios_hooks.setup.schedule.cloud_source import checked_source
from aios_hooks.setup.schedule.install import parse_time
from aios_hooks.vault.vault import Vault

WORKFLOW = ".github/workflows/aios.yml"
_BLANK = re.compile(r"%([A-Z]+)%")  # in the template; a line whose blank has no value is left out
_NEEDED_SECRET = re.compile(r"\$\{\{ secrets\.(\w+) \}\}")
_CLAUDE_PACKAGE = "@anthropic-ai/claude-code"


def workflow_text(source: str, at: str, engine: str) -> str:
    """`source` is what pip installs AIOS from, and `at` a local time."""
    source = checked_source(source)
    hour, minute = map(int, parse_time(at).split(":"))
    utc = time.gmtime(time.mktime((*time.localtime()[:3], hour, minute, 0, 0, 0, -1)))
    choosing, secret = _engine_there(engine := known_name(engine))
    values = {"CRON": f"{utc.tm_min} {utc.tm_hour} * * *", "ENGINE": engine, "SECRET": secret}
    values["PACKAGE"] = _CLAUDE_PACKAGE if engine == "claude" else ""
    values.update(SOURCE=json.dumps(source, ensure_ascii=False), CHOOSE=_as_yaml(shlex.join(choosing)))
    lines = (bundled("templates") / "workflow.yml").read_text("utf-8").splitlines(keepends=True)
    wanted = "".join(line for line in lines if all(values[name] for name in _BLANK.findall(line)))
    return _BLANK.sub(lambda blank: values[blank[1]], wanted)


def write_workflow(vault: Vault, caller: Caller, text: str) -> list[str]:
    """Returns what to tell the user."""

    def put(transaction: Transaction) -> None:
        if not (transaction.read(WORKFLOW) or text).startswith(text.partition("\n")[0]):
            raise AiosError(f"{WORKFLOW} is there, and AIOS did not write it. Rename it, then run this again.")
        transaction.write(WORKFLOW, text)

    write(vault, caller, "Write the cloud workflow", put)
    secrets = dict.fromkeys(_NEEDED_SECRET.findall(text))
    return [
        f"Wrote {WORKFLOW} in the vault. It starts once `aios sync` has pushed it to a private GitHub repo.",
        "If you push with a token, it needs the `workflow` scope.",
        *(f"Give that repo an Actions secret named {secret}." for secret in secrets),
    ]


def _engine_there(name: str) -> tuple[list[str], str]:
    """The command that sets the engine up as it is on this machine, and the name of the secret that it needs."""
    setup = load_choice().engines.get(name, Setup())
    if name == "command" or (name == "openai" and urlsplit(setup.url).hostname in ("localhost", "127.0.0.1", "::1")):
        raise UsageError(f"The {name} engine runs on this machine, which a workflow cannot reach. Choose another.")
    if name in ("codex", "gemini"):
        raise UsageError(f"A workflow has no {name} login. Use that service's API through the openai engine.")
    if name == "claude" and any(map(session_environment("").get, ENDPOINT_VARIABLES)):
        raise UsageError("Your Claude Code goes through a gateway, and a workflow's would not. Use the openai engine.")
    named_engine(name)
    options = {"--model": setup.model, "--url": setup.url, "--key-variable": setup.key_variable}
    argv = ["aios", "engine", name, *(f"{flag}={value}" for flag, value in options.items() if value)]
    return argv, "ANTHROPIC_API_KEY" if name == "claude" else setup.key_variable


def _as_yaml(text: str) -> str:
    if find_secrets(text):
        raise UsageError("A password in the engine's URL would be committed. Use one that needs none.")
    if "${{" in text:
        raise UsageError(f"{text!r} holds `${{{{`, which GitHub would run as an expression.")
    return json.dumps(text, ensure_ascii=False)
