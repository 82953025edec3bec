import os
import shutil
import subprocess

import pytest
import yaml

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.engines.choice import choose
from aios_hooks.setup.schedule.cloud import WORKFLOW, workflow_text, write_workflow
from aios_hooks.sync.run import sync
from aios_hooks.vault.vault import open_vault
from tests.scratch import Home

# Read at import: fixtures replace the environment.
ACTIONLINT = shutil.which("actionlint")
REQUIRED = os.environ.get("AIOS_TEST_REQUIRE") == "1"
SOURCE = 'git+https://example.com/me/aios@v1#egg=$(id) "%ENGINE%"'


@pytest.mark.parametrize("engine", ["rules", "claude", "openai"])
def test_actionlint_accepts_the_workflow(engine):
    choose("openai", url="https://example.com/v1", model="it's: #1", key_variable="MODEL_KEY")
    if not ACTIONLINT:
        (pytest.fail if REQUIRED else pytest.skip)("actionlint is not on PATH")
    done = subprocess.run(
        [ACTIONLINT, "-"], input=workflow_text(SOURCE, "03:00", engine), capture_output=True, text=True
    )
    assert (done.returncode, done.stdout) == (0, "")


def test_the_key_comes_from_the_secret_store_and_reaches_one_step():
    steps = yaml.safe_load(workflow_text(SOURCE, "03:00", "claude"))["jobs"]["ingest"]["steps"]
    assert [step["name"] for step in steps if "secrets.ANTHROPIC_API_KEY" in str(step)] == ["Ingest and commit"]


@pytest.mark.parametrize(
    "source",
    [
        *("", "--pre", "a\nb", "${{ secrets.X }}", "https://example.com/${{ github.token }}", "https://[a"),
        *(".", "~/aios", "/src/aios.whl", "file:///src/aios", "git+file:///src/aios", "https://localhost/a.whl"),
        *("git@example.com:me/aios", "git+ssh://git@example.com/me/aios", "aios @ git+ssh://example.com/a"),
        *("aios", "aios-hooks==1.0", "http://example.com/a.whl", "git+https://me:" + "hunter2x@example.com/a"),
    ],
)
def test_a_source_that_cannot_work_or_is_unsafe_is_refused(source):
    with pytest.raises(UsageError):
        workflow_text(source, "03:00", "rules")


@pytest.mark.parametrize("login", ["me:${AIOS_TOKEN}", "$AIOS_TOKEN", "x-access-token:${{secrets.AIOS_TOKEN}}"])
def test_a_private_source_takes_its_token_from_a_secret(home, login):
    said = home.aios("schedule", "cloud", "--from", f"aios-hooks[pdf] @ git+https://{login}@example.com/a@v1").stdout
    assert "secret named AIOS_TOKEN" in said and "`workflow` scope" in said
    steps = yaml.safe_load((home.vault / WORKFLOW).read_text())["jobs"]["ingest"]["steps"]
    assert [step["name"] for step in steps if "${{ secrets.AIOS_TOKEN }}@example.com" in str(step)] == ["Install"]
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    assert sync(open_vault(), Caller(), "remote.git").pushed


def test_a_workflow_of_the_users_own_is_not_overwritten(home):
    (home.vault / WORKFLOW).parent.mkdir(parents=True)
    (home.vault / WORKFLOW).write_text("name: Mine\n")
    with pytest.raises(AiosError, match="did not write it"):
        write_workflow(open_vault(), Caller(), workflow_text(SOURCE, "03:00", "rules"))


def test_the_workflows_steps_ingest_and_push_from_a_fresh_clone(repo, home, tmp_path):
    repo.session(start=False).turn("Remember: deploys run on Tuesdays.")
    home.aios("schedule", "cloud", "--from", SOURCE)
    home.git("init", "-q", "--bare", "remote.git", cwd=home.path)
    sync(open_vault(), Caller(), "remote.git")

    runner = Home(tmp_path / "runner")
    (runner.path / ".gitconfig").unlink()
    runner.git("clone", "-q", home.path / "remote.git", "workspace", cwd=runner.path)
    pip = runner.path / ".local/bin/python"  # `aios` is on the runner already, so this only shows what pip is asked
    pip.write_text('#!/bin/sh\nprintf "%s\\n" "$@" >asked\n')
    pip.chmod(0o755)
    workspace = runner.path / "workspace"
    for step in yaml.safe_load((workspace / WORKFLOW).read_text())["jobs"]["ingest"]["steps"]:
        if "run" in step:
            env = {"AIOS_VAULT": str(workspace), "RUNNER_TEMP": str(runner.path), **step.get("env", {})}
            done = runner.run("bash", "-e", "-c", step["run"], cwd=workspace, env=env, code=None)
            assert done.returncode in ((0, 1) if step.get("continue-on-error") else (0,)), done.stderr
    assert (runner.path / "asked").read_text().splitlines()[-1] == SOURCE

    sync(open_vault(), Caller())
    assert "on Tuesdays" in repo.note.read_text() and not repo.digests()
