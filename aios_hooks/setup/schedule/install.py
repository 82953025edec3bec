"""Installing and removing this machine's job."""

import json
import os
import re
import shlex
import shutil
import sys
import time
from pathlib import Path

from aios_hooks import machine
from aios_hooks.background import scheduled_job
from aios_hooks.background.scheduled_job import Job
from aios_hooks.background.spawn import aios_argv
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.ingest.engines import claude_endpoint
from aios_hooks.redact.redactor import find_secrets
from aios_hooks.setup.schedule.schedulers import SCHEDULERS, this_machines
from aios_hooks.vault.vault import Vault

# Where git, the engines, their logins and the network are found. No key is among them.
_CARRIED = (
    "PATH", "USER", "LOGNAME", "LANG", "TZ", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME", "CLAUDE_CONFIG_DIR",
    "CODEX_HOME", "GEMINI_CLI_HOME", "SSL_CERT_FILE", "SSL_CERT_DIR", "NODE_EXTRA_CA_CERTS", "HTTPS_PROXY",
    "https_proxy", "HTTP_PROXY", "http_proxy", "NO_PROXY", "no_proxy",
)  # fmt: skip
_OTHER_ENDPOINTS = ("OPENAI_BASE_URL", "GOOGLE_GEMINI_BASE_URL", "GOOGLE_VERTEX_BASE_URL", "GOOGLE_GENAI_USE_VERTEXAI")
_LOGINS = {
    "claude": ("ANTHROPIC_API_KEY", "ANTHROPIC_AUTH_TOKEN", "CLAUDE_CODE_OAUTH_TOKEN"),
    "codex": ("CODEX_API_KEY", "OPENAI_API_KEY"),
    "gemini": ("GEMINI_API_KEY", "GOOGLE_API_KEY"),
}
_PROTECTED = ("Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage")
_SCRIPT = """\
#!/bin/sh
# Written by `aios schedule install`. A scheduler gives a job almost no environment, so this brings its own.
{exports}
mkdir -p {log_folder}
exec >/dev/null 2>>{log}
cd /
if [ -f {keys} ]; then set -a; . {keys}; set +a; fi
exec {command}
"""


def keys_path() -> str:
    """The user's own file of variables for the job, such as an API key."""
    return f"{machine.config_dir()}/job.env"


def parse_time(text: str) -> str:
    found = re.fullmatch(r"([01]?[0-9]|2[0-3]):([0-5][0-9])", text.strip())
    if not found:
        raise UsageError(f"{text!r} is not a time of day. Give it as 03:00 or 22:30.")
    return f"{int(found[1]):02}:{found[2]}"


def install(vault: Vault, at: str, engine: str, *, dry_run: bool = False) -> list[str]:
    """Returns what to tell the user. If the scheduler refuses, what was there before is put back."""
    at, earlier = parse_time(at), _own_job(vault, "replace")
    if not scheduled_job.script_path().isprintable():
        raise AiosError("No scheduler can name a file in a home folder whose path holds a line break.")
    engine, warnings = _checked_engine(engine)
    scheduler = this_machines()
    env = {name: value for name in _CARRIED if (value := os.environ.get(name)) and not find_secrets(value)}
    env.update(_endpoints())
    # Installing again must not wipe out a run that is being missed.
    since = earlier.installed if earlier and (earlier.root, earlier.at) == (vault.root, at) else time.time()
    job = Job(vault.root, at, engine, scheduler.name, since, {**env, "HOME": machine.home(), "AIOS_VAULT": vault.root})
    warnings += _protected_folders(vault) if scheduler.name == "launchd" else []
    if not vault.setting("schedule.enabled"):
        warnings.append("The job does nothing while aios.toml has `enabled = false` under [schedule].")
    if dry_run:
        files = {scheduled_job.script_path(): _script(job), **scheduler.entries(job)}
        return [*(f"Would write to {x}:\n{text}" for x, text in files.items()), *warnings, "Dry run: nothing changed."]
    _save(job)
    try:
        warnings += scheduler.install(job)
    except AiosError:
        _restore(job, earlier)
        raise
    if earlier and earlier.scheduler != job.scheduler:
        SCHEDULERS[earlier.scheduler].remove(earlier)
    return [f"Scheduled an ingest of {vault.root} every day at {at}, with {job.scheduler}. It never pushes.", *warnings]


def remove(vault: Vault, *, dry_run: bool = False) -> str:
    if not (job := _own_job(vault, "remove")):
        return "No job is scheduled."
    if not dry_run:
        remove_job(job)
    return f"{'Would remove' if dry_run else 'Removed'} the {job.scheduler} job of {job.root}."


def remove_job(job: Job) -> None:
    SCHEDULERS[job.scheduler].remove(job)
    _forget()


def refresh_job() -> None:
    """After an upgrade, which may have moved Python or the package."""
    if job := scheduled_job.read_job():
        _save(job)


def _own_job(vault: Vault, verb: str) -> Job | None:
    job = scheduled_job.read_job()
    if job and job.root != vault.root and os.environ.get("AIOS_FORCE") != "1":
        raise AiosError(f"The scheduled job belongs to the vault at {job.root}. To {verb} it, set AIOS_FORCE=1.")
    return job


def _checked_engine(name: str) -> tuple[str, list[str]]:
    """Its name, and what the job will lack to use it."""
    # Imported here, since init and uninstall need no engines.
    from aios_hooks.ingest.engines.choice import CLIENT_ENGINES, Setup, load_choice, named_engine

    name, choice = name and named_engine(name).name, load_choice()
    used = name or choice.engine
    setup = choice.engines.get(used, Setup())
    if used == "rules":
        return name, ["Its engine is rules, which uses no model. `aios engine` chooses another."]
    if used in CLIENT_ENGINES and not setup.argv and not shutil.which(used):
        raise AiosError(f"`{used}` is not on PATH, so the job could not use it. Install it first.")
    logins = [variable for variable in _LOGINS.get(used, ()) if os.environ.get(variable)]
    return name, [
        f"The job will not have ${variable}. If its engine needs it, add a line {variable}=… to {keys_path()}."
        for variable in filter(None, [setup.key_variable, *logins])
        if not _is_in_keys_file(variable)
    ]


def _endpoints() -> dict[str, str]:
    """The variables that send the user's sessions to a gateway. Without them, the job's briefs would go elsewhere."""
    names = (*claude_endpoint.ENDPOINT_VARIABLES, *_OTHER_ENDPOINTS)
    endpoints = {name: value for name in names if (value := os.environ.get(name))}
    secret = [name for name, value in endpoints.items() if find_secrets(value)]
    if missing := [name for name in secret if not _is_in_keys_file(name)]:
        raise AiosError(f"${missing[0]} holds a secret, so the job cannot be given it. Set it in {keys_path()} first.")
    return {name: value for name, value in endpoints.items() if name not in secret}


def _is_in_keys_file(variable: str) -> bool:
    return os.path.isfile(keys_path()) and f"{variable}=" in Path(keys_path()).read_text("utf-8", "replace")


def _script(job: Job) -> str:
    log = scheduled_job.log_path(Vault(job.root))
    return _SCRIPT.format(
        exports="\n".join(f"export {name}={shlex.quote(value)}" for name, value in job.env.items()),
        log_folder=shlex.quote(os.path.dirname(log)),
        log=shlex.quote(log),
        keys=shlex.quote(keys_path()),
        command=shlex.join([*aios_argv(), "schedule", "run"]),
    )


def _save(job: Job) -> None:
    record = {name: getattr(job, name) for name in Job.__slots__}
    machine.write_atomically(scheduled_job.record_path(), json.dumps(record, indent=2).encode())
    machine.write_atomically(scheduled_job.script_path(), os.fsencode(_script(job)), 0o700)


def _forget() -> None:
    machine.remove(scheduled_job.script_path())
    machine.remove(scheduled_job.record_path())


def _restore(failed: Job, earlier: Job | None) -> None:
    try:
        if earlier:
            _save(earlier)
        else:
            _forget()
        if earlier and earlier.scheduler == failed.scheduler:
            SCHEDULERS[earlier.scheduler].install(earlier)
        else:
            SCHEDULERS[failed.scheduler].remove(failed)
    except AiosError:
        pass  # the first failure is the one to tell


def _protected_folders(vault: Vault) -> list[str]:
    protected = [Path("/Volumes"), *(Path(machine.home(), name).resolve() for name in _PROTECTED)]
    needed = {vault.root: "the vault", machine.package_parent(): "AIOS itself", sys.prefix: "AIOS's Python"}
    needed.update((x.checkout, f"the code of {x.key}") for x in vault.projects() if x.checkout)
    return [
        f"macOS keeps scheduled jobs out of {folder}, which holds {what}. Move it, or give /bin/sh Full Disk Access."
        for path, what in needed.items()
        for folder in protected
        if Path(path).resolve().is_relative_to(folder)
    ]
