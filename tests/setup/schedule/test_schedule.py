import json
import os
import plistlib
import shlex
import subprocess
import time
from pathlib import Path

import pytest

from aios_hooks.background import scheduled_job
from aios_hooks.errors import AiosError, UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.undo import undo
from aios_hooks.ingest.engines.choice import choose
from aios_hooks.setup.schedule import run as running
from aios_hooks.setup.schedule.install import install, keys_path, remove
from aios_hooks.setup.schedule.state import schedule_state
from aios_hooks.setup.uninstall import uninstall
from aios_hooks.vault.vault import Vault, open_vault
from tests.scratch import Home, wait_for

OWN_TABLE = 'MAILTO=\n# backups\n0  5 * * mon   tar  czf "b-$(date +\\%F)" .  #keep\n\n'


@pytest.fixture
def bare_home(bare_home, tmp_path, monkeypatch):
    """Each scheduler has letters of its own to trip on."""
    home = Home(tmp_path / "My Work (new) 100% $HOME's #1")
    for name, value in home.env.items():
        monkeypatch.setenv(name, value)
    return home


def use(scheduler, home, monkeypatch):
    monkeypatch.setattr("aios_hooks.setup.schedule.schedulers._IS_MACOS", scheduler == "launchd")
    (home.path / {"launchd": "has-launchctl", "systemd": "has-systemctl", "cron": "has-cron"}[scheduler]).touch()


def registered_command(scheduler, home):
    """Read back as the scheduler would read it."""
    if scheduler == "launchd":
        agent = plistlib.loads(next(home.path.glob("Library/LaunchAgents/*.plist")).read_bytes())
        assert agent["StartCalendarInterval"] == {"Hour": 4, "Minute": 30}
        return agent["ProgramArguments"]
    if scheduler == "systemd":
        assert "OnCalendar=*-*-* 04:30:00" in (home.path / ".config/systemd/user/aios-ingest.timer").read_text()
        line = (home.path / ".config/systemd/user/aios-ingest.service").read_text().split("ExecStart=")[1]
        return [word.replace("%%", "%").replace("$$", "$") for word in shlex.split(line.splitlines()[0])]
    *when, command = (home.path / "table").read_text().splitlines()[-1].split(" ", 5)
    assert when == ["30", "4", "*", "*", "*"] and "%" not in command.replace("\\%", "")
    return ["/bin/sh", "-c", command.replace("\\%", "%")]


def installed_days_ago(days):
    record = Path(scheduled_job.record_path())
    record.write_text(json.dumps({**json.loads(record.read_text()), "installed": time.time() - days * 86400}))


@pytest.mark.parametrize("scheduler", ["launchd", "systemd", "cron"])
def test_the_job_ingests_under_an_empty_environment_and_never_pushes(repo, home, scheduler, monkeypatch):
    use(scheduler, home, monkeypatch)
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    home.git("remote", "add", "origin", home.path / "remote.git")
    repo.session(start=False).turn("Remember: deploys run on Tuesdays.")
    vault = open_vault()
    assert scheduler in install(vault, "4:30", "rules")[0]
    done = subprocess.run(registered_command(scheduler, home), env={}, cwd="/", capture_output=True, timeout=120)
    log = Path(scheduled_job.log_path(vault)).read_text()
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b""), log
    assert "COMPLETE" in log and "Tuesdays" not in log and "on Tuesdays" in repo.note.read_text()
    assert home.git("status", "--porcelain") == home.git("ls-remote", "origin") == ""
    state = schedule_state(vault)
    assert state.last_success and not state.problems
    undo(vault, Caller())
    assert "on Tuesdays" not in repo.note.read_text()
    remove(vault)
    assert not schedule_state(vault).installed
    assert not [*home.path.glob("loaded"), *home.path.glob("Library/**/*.plist"), *home.path.glob(".config/systemd")]


def test_the_users_own_cron_lines_keep_their_bytes(home):
    table = home.path / "table"
    table.write_text(OWN_TABLE)
    install(open_vault(), "03:00", "")
    install(open_vault(), "04:00", "")
    assert table.read_text().startswith(OWN_TABLE) and table.read_text().count("aios-ingest") == 1
    uninstall()
    assert table.read_text() == OWN_TABLE


def test_a_crontab_that_cannot_be_read_is_not_taken_for_empty(home):
    (home.path / "table").write_text(OWN_TABLE)
    (home.path / "unreadable").touch()
    with pytest.raises(AiosError, match="permission denied"):
        install(open_vault(), "03:00", "")
    assert (home.path / "table").read_text() == OWN_TABLE and not scheduled_job.read_job()


def test_a_scheduler_that_refuses_leaves_nothing_behind(home, monkeypatch):
    use("systemd", home, monkeypatch)
    (home.path / "refuse").touch()
    with pytest.raises(AiosError, match="not today"):
        install(open_vault(), "03:00", "")
    assert not scheduled_job.read_job() and not (home.path / ".config/systemd").exists()


def test_another_vaults_job_is_replaced_or_removed_only_by_force(home, monkeypatch):
    install(open_vault(), "03:00", "")
    other = Vault(str(home.path / "other"))
    Path(other.path("AIOS/Systems")).mkdir(parents=True)
    Path(other.path("AIOS/Systems/aios.toml")).write_text("format = 1\n")
    for attempt in (lambda: install(other, "03:00", ""), lambda: remove(other)):
        with pytest.raises(AiosError, match="AIOS_FORCE=1"):
            attempt()
    monkeypatch.setenv("AIOS_FORCE", "1")
    install(other, "03:00", "")
    assert scheduled_job.read_job().root == other.root


def test_a_dry_run_shows_the_job_with_no_key_and_installs_nothing(home):
    key = "sk-ant" + "-api03-" + "a1B2" * 20
    shown = home.aios("schedule", "install", "--dry-run", env={"ANTHROPIC_API_KEY": key}).stdout
    assert "schedule run" in shown and key not in shown
    assert not (home.path / "table").exists() and not scheduled_job.read_job()


@pytest.mark.parametrize(("at", "engine"), [("24:00", ""), ("3", ""), ("03:60", ""), ("03:00", "nonesuch")])
def test_a_wrong_time_or_engine_is_refused(home, at, engine):
    with pytest.raises(UsageError):
        install(open_vault(), at, engine)


def test_install_warns_of_a_folder_that_macos_protects(home, monkeypatch):
    use("launchd", home, monkeypatch)
    (home.path / "Documents").mkdir()
    moved = home.vault.rename(home.path / "Documents/vault")
    assert any("Documents, which holds the vault" in line for line in install(Vault(str(moved)), "03:00", ""))


def test_the_kill_switch_stops_the_run_and_the_notices(repo, home):
    repo.session(start=False).turn("Remember: deploys run on Tuesdays.")
    install(open_vault(), "03:00", "")
    installed_days_ago(3)
    home.configure("[schedule]\nenabled = false")
    assert "Switched off" in running.run(open_vault())[1][0]
    assert repo.digests() and not schedule_state(open_vault()).problems


def test_a_run_that_hangs_is_stopped_and_on_record(home, monkeypatch):
    install(open_vault(), "03:00", "")
    monkeypatch.setattr(scheduled_job, "TIMEOUT_SECONDS", 1)
    monkeypatch.setattr(running, "run_ingest", lambda *_, **__: time.sleep(60))
    assert not running.run(open_vault())[0]
    assert "The last run failed: It was stopped" in schedule_state(open_vault()).problems[0]


def test_a_job_that_the_scheduler_lost_is_a_problem(home):
    install(open_vault(), "03:00", "")
    (home.path / "table").unlink()
    assert "no longer has the job" in home.aios("schedule", "status", code=1).stdout


def test_a_missed_run_is_told_and_caught_up_once(repo, home):
    repo.session(start=False).turn("Remember: deploys run on Tuesdays.")
    vault = open_vault()
    install(vault, "03:00", "rules")
    del home.env["AIOS_BACKGROUND"]
    assert "scheduled run" not in repo.session().notice
    installed_days_ago(3)
    assert "did not happen" in schedule_state(vault).problems[0]
    assert ["did not happen" in repo.session().notice for _ in range(2)] == [True, False]
    wait_for(lambda: "COMPLETE" in "".join(x.read_text() for x in Path(vault.state).glob("schedule/runs.log")))
    assert "on Tuesdays" in repo.note.read_text() and not schedule_state(vault).problems
    assert Path(scheduled_job.log_path(vault)).read_text().count("LAUNCH") == 1


def test_the_job_gives_a_model_engine_the_users_own_variables_and_records_its_failure(repo, home):
    repo.session(start=False).turn("We moved deploys to Tuesdays, because Fridays kept breaking.")
    choose("command", command_line="sh -c 'echo $MODEL_LOGIN >&2; exit 1'")
    Path(keys_path()).write_text("MODEL_LOGIN=expired-today\n")
    install(open_vault(), "04:30", "")
    assert subprocess.run(registered_command("cron", home), env={}, timeout=120).returncode == 1
    assert "expired-today" in schedule_state(open_vault()).problems[0] and repo.digests()


def test_the_job_keeps_the_users_gateway_or_is_refused(home):
    gateway = {"ANTHROPIC_BASE_URL": "https://gateway.example.com"}
    assert gateway["ANTHROPIC_BASE_URL"] in home.aios("schedule", "install", "--dry-run", env=gateway).stdout
    with_password = {"ANTHROPIC_BASE_URL": f"https://dev:{os.urandom(8).hex()}@gateway.example.com"}
    assert "job.env" in home.aios("schedule", "install", "--dry-run", env=with_password, code=1).stderr


def test_launchd_is_asked_again_while_the_old_job_is_still_unloading(home, monkeypatch):
    use("launchd", home, monkeypatch)
    home.aios("schedule", "install")
    home.aios("schedule", "install", "--at", "04:30")
    assert (home.path / "loaded").exists() and not (home.path / "unloading").exists()
