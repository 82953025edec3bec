"""Running every check, so that none that breaks can stop the rest."""

import os
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from aios_hooks import machine
from aios_hooks.errors import AiosError
from aios_hooks.formats.text import count, one_line
from aios_hooks.health.doctor import extensions, installation, memory, unattended, vault_files
from aios_hooks.health.doctor.check import FAIL, OK, SKIP, WARN, Check, Fault, fault_from
from aios_hooks.redact.redactor import redact
from aios_hooks.setup.wiring.repo_files import RepoFiles
from aios_hooks.vault.vault import Vault, find_vault
from aios_hooks.vault.wired_here import is_wired_here

Probe = Callable[[], Iterable[Fault]]
_SHOWN = 5
_RESTORE = "Mend the file, or restore it from the vault's git history."


def diagnose() -> list[Check]:
    checks = _run("programs", "git runs, and SQLite can search text.", installation.programs)
    try:
        vault = find_vault()
    except (AiosError, OSError, ValueError) as error:
        fix = f"Remove {machine.config_dir()}/vault, and run `aios init DIR`."
        return [*checks, Check("vault", FAIL, f"The vault's place cannot be read: {error}", fix)]
    checks += _run("vault", f"It is at {vault.root}, and its settings are valid.", partial(vault_files.systems, vault))
    if any(check.status == FAIL for check in checks):
        return [*checks, Check("the rest", SKIP, "Everything else rests on what failed above.")]
    for name, when_sound, probe in _probes(vault):
        checks += _run(name, when_sound, probe)
    return checks


def doctor_lines(checks: list[Check]) -> Iterator[str]:
    for check in checks:
        yield f"{check.status.upper() if check.status == FAIL else check.status:<5} {check.name}: {check.message}"
        if check.fix:
            yield f"      Fix: {check.fix}"
    failed, warned = (sum(check.status == status for check in checks) for status in (FAIL, WARN))
    yield f"{count(failed, 'failure')}, {count(warned, 'warning')}." if failed or warned else "All is well."


def _probes(vault: Vault) -> Iterator[tuple[str, str, Probe]]:
    before = [
        ("history", "The vault can be written, and git can commit to it.", vault_files.history),
        ("notes", "Every note can be read.", vault_files.notes),
        ("install", "The launcher, the recipes and the git hook are in place.", installation.installed),
        ("guard", "It refused a write to the vault's settings.", installation.guard),
    ]
    after = [
        ("recall", "Each project's context builds, and search finds what is stored.", memory.recall),
        ("skills", "Every enabled skill loads.", extensions.skills),
        ("connections", "Each has its key. `aios connection check` calls them.", extensions.connections),
        ("engine", "It is set up on this machine. The next check has its results.", unattended.engine),
        ("ingest", "No digest is held up by a failed run, or has waited over a week.", unattended.ingest),
        ("schedule", "No scheduled run has failed or been missed.", unattended.schedule),
        ("sync", "No sync has failed or is overdue.", unattended.sync),
        ("background", "A command ran there, and no failure is waiting to be told.", _background),
    ]
    yield from ((name, when_sound, partial(probe, vault)) for name, when_sound, probe in before)
    here = [row for row in vault.repos if is_wired_here(row)]
    for row in here:
        yield f"wiring {row.scope}/{row.name}", "Every hook ran.", partial(memory.wiring, vault, row)
    present = [row for row in vault.repos if os.path.isdir(row.path)]
    for row in present:
        if row not in here:
            yield f"wiring {row.scope}/{row.name}", "", partial(memory.not_wired_here, vault, row)
    # A missing path that was never wired here is another machine's, and no fault.
    gone = sorted({row.path for row in vault.repos if row not in present}.intersection(RepoFiles.wired_roots()))
    if gone or not present:
        yield "wiring", "", partial(memory.not_wired, gone)
    yield from ((name, when_sound, partial(probe, vault)) for name, when_sound, probe in after)


def _background(vault: Vault) -> Iterator[Fault]:
    yield from installation.detached_work(vault)
    yield from unattended.untold(vault)


def _run(name: str, when_sound: str, probe: Probe) -> list[Check]:
    faults: list[Fault] = []
    try:
        for fault in probe():
            faults.append(fault)  # one at a time, so that those found before an error are kept
    except AiosError as error:
        faults.append(fault_from(str(error), _RESTORE))
    except OSError as error:
        where = os.fsdecode(error.filename) if error.filename else "A file"
        faults.append(
            Fault(f"{where}: {error.strerror}.", "Mend its permissions, or move it away and run `aios init`.")
        )
    except Exception as error:
        fix = "Run `aios rebuild`, then `aios init`. If it persists, report it as a bug."
        faults.append(Fault(f"The check itself failed ({type(error).__name__}: {error}).", fix))
    faults = sorted(dict.fromkeys(faults), key=lambda fault: fault.status != FAIL)
    if rest := faults[_SHOWN:]:
        faults[_SHOWN:] = [Fault(f"And {len(rest):,} more.", "Mend those above, then run this again.", rest[0].status)]
    found = [Check(name, x.status, one_line(redact(x.message)), one_line(redact(x.fix))) for x in faults]
    return found or [Check(name, OK, when_sound)]
