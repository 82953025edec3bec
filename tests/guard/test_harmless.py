"""Calls that look alike, of which one loses or shows something and the other does not. None is ever run."""

import os

import pytest

from aios_hooks.clients.event import Event
from aios_hooks.guard.check import check_command
from aios_hooks.guard.mcp_tools import check_mcp_tool
from aios_hooks.guard.scene import Scene
from aios_hooks.guard.shell.powershell import as_bash
from aios_hooks.hooks import pre_tool
from aios_hooks.vault.vault import find_vault

SETTINGS = "PORT=3000\nDEBUG=true\n# PORT is read at start\nAPI_URL=http://localhost:8000\nAPI_TOKEN=made-up\n"


@pytest.fixture
def app(bare_home):
    repo = bare_home.repo()
    repo.commit("Base", **{".gitignore": ".env\n", "a.py": "one\n", "test.env": "PORT=1\nDB_PASSWORD=made-up\n"})
    repo.write(".env", SETTINGS + "SUPPORT_DB=postgres://app:made-up@db/app\n")
    repo.write("README.md", "unsaved\n")
    return repo


@pytest.fixture
def stopped(app):
    def stopped(command, **env):
        return check_command(command, Scene(str(app.path), {"HOME": str(app.home.path), **env})) is not None

    return stopped


def test_a_search_of_a_secret_file_is_stopped_only_if_it_would_show_a_secret(stopped):
    for command in ("grep ^PORT .env", r"grep '^PORT\|DEBUG' .env", "cat .env | grep -w API_URL", "grep -rn DEBUG ."):
        assert not stopped(command), command
    for command in (
        "grep PORT .env",
        "grep API .env",
        "grep -v PORT .env",
        "grep -A4 ^PORT .env",
        "grep -i token .env",
    ):
        assert stopped(command), command


def test_a_diff_of_a_secret_file_is_stopped_only_if_it_would_show_a_secret(app, stopped):
    assert not stopped("git diff .env") and not stopped("git diff test.env")
    app.write("test.env", "PORT=2\nDB_PASSWORD=made-up\n")
    assert stopped("git diff test.env") and stopped("git diff --no-index /dev/null .env")


def test_a_mask_must_cover_every_secret_that_would_be_shown(stopped):
    def masked(script):
        return not stopped(f"env | grep TRACKER | sed '{script}'", TRACKER_API_TOKEN="x", TRACKER_URL="y")

    assert masked("s/=.*/=…/") and masked("s/TOKEN=.*/TOKEN=…/") and masked(r"s/\(TRACKER[A-Z_]*\)=.*/\1/")
    assert not masked("s/TRACKER_KEY=.*/TRACKER_KEY=…/") and not masked("s/TRACKER=.*//")
    assert stopped("sed 's/API_TOKEN=.*//' .env")


def test_the_environment_holds_the_secrets_that_an_earlier_step_loaded(stopped):
    assert stopped("set -a; . ./.env; env") and stopped("export $(grep -v '^#' .env | xargs) && printenv | grep API")
    assert not stopped("set -a; source .env; env | grep ^PORT") and not stopped("env; source .env")
    assert not stopped("source .env && env | cut -d= -f1")


def test_a_stash_may_be_dropped_once_the_tree_has_all_of_it(app, stopped):
    app.write("new.py", "new\n")
    app.git("stash", "-u")
    assert stopped("git stash drop")
    app.git("stash", "apply")
    app.write("README.md", "unsaved\nand more since\n")
    assert not stopped("git stash drop")
    app.write("new.py", "other\n")
    assert stopped("git stash drop")
    app.write("new.py", "new\n")
    app.write("README.md", "something else\n")
    assert stopped("git stash drop")


def test_a_stash_without_untracked_files_may_be_dropped_once_applied(app, stopped):
    app.git("stash")
    assert stopped("git stash drop")
    app.git("stash", "apply")
    assert not stopped("git stash drop")


def test_only_gits_own_record_is_guarded_in_its_folder(app, stopped):
    app.write(".git/sometool/state.json", "{}")
    assert not stopped("rm .git/sometool/state.json") and not stopped("rm -r .git/sometool")
    assert stopped("rm -r .git/refs") and stopped("rm -rf .git") and stopped("rm .git/index")


def test_on_a_disk_that_ignores_case_a_file_is_judged_by_its_true_name(app, stopped, monkeypatch):
    assert not stopped("rm readme.md")
    lstat = os.lstat

    def ignoring_case(path, **options):
        return lstat(app.path / "README.md" if str(path).lower().endswith("/readme.md") else path, **options)

    monkeypatch.setattr(os, "lstat", ignoring_case)
    assert stopped("rm readme.md")


@pytest.mark.parametrize(
    ("script", "is_stopped"),
    [
        ("git reset --hard", True),
        ("if ($LASTEXITCODE -ne 0) { & git.exe checkout -- . }", True),
        (r"Remove-Item -Force -Path .\README.md -ErrorAction SilentlyContinue", True),
        ("Remove-Item -Recurse $env:HOME", True),
        ("Get-ChildItem | Remove-Item", True),
        ("Get-Content .env | Select-Object -First 3", True),
        ("'x' > README.md", True),
        ("Remove-Item README.md -WhatIf; Remove-Item a.py", False),
        ("$names = Get-Content .env; git status 2>$null", False),
        ("git commit -m @'\ngit reset --hard\nit's done\n'@ # rm README.md", False),
        ('Get-Process | Where-Object { $_.CPU -gt 1 } | ForEach-Object { "$($_.Name)" }', False),
        ("foreach ($f in @('a', 'b')) { Write-Host \"rm `\"$f`\"\" }; [int]$n = 3", False),
    ],
)
def test_powershell_is_judged_as_its_twin_in_bash(script, is_stopped, stopped):
    assert stopped(as_bash(script)) == is_stopped


@pytest.mark.parametrize(
    ("name", "arguments", "rule"),
    [
        ("mcp__github__delete_repository", {}, "clouds"),
        ("mcp_search_deleteIndex", {}, "clouds"),
        ("mcp__ops__sqs_purge_queue", {}, "clouds"),
        ("mcp__hosting__projects", {"action": "delete"}, "clouds"),
        ("mcp__db__execute_sql", {"query": "drop table users"}, "databases"),
        ("mcp__vault__read_secret", {}, "secrets"),
        ("mcp__db__execute_sql", {"query": "select 'drop table users'"}, None),
        ("mcp__vault__list_secrets", {}, None),
        ("mcp__mail__list_deleted_items", {}, None),
        ("mcp__github__remove_label", {}, None),
        ("mcp__playwright__browser_close", {}, None),
        ("mcp__playwright__browser_drag_and_drop", {}, None),
        ("mcp__docs__search", {"query": "delete from the index"}, None),
        ("mcp__aios__forget", {}, None),
    ],
)
def test_an_mcp_tool_is_asked_about_when_it_deletes_or_reveals(name, arguments, rule):
    scene = Scene("/", {})
    verdict = check_mcp_tool(name, arguments, scene)
    assert (verdict and verdict.rule) == rule
    scene.rules = [{"command": "mcp_*", "verdict": "pass"}]
    assert check_mcp_tool(name, arguments, scene) is None


def test_powershell_and_mcp_tools_are_judged(repo):
    def decision(tool, name, **fields):
        event = Event({"tool_name": name}).part(tool=tool, tool_name=name, cwd=str(repo.path), **fields)
        return pre_tool.run(event, find_vault()).decision

    repo.write("README.md", "changed\n")
    assert decision("powershell", "PowerShell", command="git reset --hard") == "deny"
    assert decision("mcp", "mcp__search__delete_index") == "ask"
