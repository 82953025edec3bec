import os
import random
import shutil
import sys
import time

import pytest

from aios_hooks.health.doctor.run import diagnose
from aios_hooks.sync.state import record_sync
from aios_hooks.vault.vault import open_vault
from tests.health.lived_in import put, session

SYSTEMS = "aios-vault/AIOS/Systems"


def found(status):
    checks = diagnose()
    assert all(check.fix for check in checks if check.status in ("warn", "fail"))
    assert not [check for check in checks if "check itself" in check.message]
    return {check.name: f"{check.message} {check.fix}" for check in checks[::-1] if check.status == status}


def test_a_fresh_install_passes_and_is_left_as_it_was(repo):
    repo.log("The pool caps at 20.")
    head = repo.home.git("rev-parse", "HEAD")
    report = repo.json("doctor")
    assert report["ok"]
    assert {check["status"] for check in report["checks"]} == {"ok", "skip"}
    assert {"guard", "wiring main/app", "recall", "ingest"} <= {
        x["name"] for x in report["checks"] if x["status"] == "ok"
    }
    assert (repo.home.git("rev-parse", "HEAD"), repo.home.git("status", "--porcelain")) == (head, "")


def test_with_no_vault_it_fails_and_names_init(bare_home):
    assert "Fix: Run `aios init`" in bare_home.aios("doctor", code=1).stdout


def test_an_engine_that_is_not_logged_in_for_a_week(repo):
    home = repo.home
    engine = home.path / "engine"
    engine.write_text("#!/bin/sh\necho 'Not logged in. Please run /login' >&2\nexit 1\n")
    engine.chmod(0o755)
    home.aios("engine", "command", "--command", str(engine))
    session(
        home, 7, "user: Why does the export time out on large accounts?", "closing: It lacks an index.", queued=True
    )
    repo.aios("ingest", code=1)

    failed = [check for check in repo.json("doctor", code=1)["checks"] if check["status"] == "fail"]
    assert [check["name"] for check in failed] == ["ingest"]
    notice = repo.session().notice
    for told in (failed[0]["message"], notice):
        assert "Not logged in" in told
        assert "7 days" in told
    assert "aios ingest --project main/app" in failed[0]["fix"]

    plan = "import json, re, sys; print(json.dumps({'operations': []}))"
    engine.write_text(f'#!/bin/sh\ncat >/dev/null\nexec {sys.executable} -c "{plan}"\n')
    repo.aios("ingest")
    assert repo.digests() == []
    assert found("fail") == {}
    assert "logged in" not in repo.session().notice
    engine.unlink()
    assert "is gone" in found("fail")["engine"]


@pytest.mark.parametrize(
    ("path", "data", "check", "said"),
    [
        (f"{SYSTEMS}/aios.toml", b"format = = 1", "vault", "not valid TOML"),
        (f"{SYSTEMS}/aios.toml", b"format = 99", "vault", "Upgrade AIOS"),
        (f"{SYSTEMS}/aios.toml", b"format = 1\n[guard]\nrules = [3]", "vault", "guard rule"),
        (f"{SYSTEMS}/layers.tsv", b"main\tMain\t(acme\t-\n", "vault", "regular expression"),
        (f"{SYSTEMS}/layers.tsv", b"other\n", "vault", "aios scope add main"),
        (f"{SYSTEMS}/repo-layers.tsv", b"\xff\xff\xff", "vault", "UTF-8"),
        (f"{SYSTEMS}/clients.tsv", b"alone\n", "vault", "line 1"),
        (".config/aios/vault", b"\xff\xff\xff", "vault", "aios init"),
        (".config/aios/engine.json", b"{", "engine", "aios engine"),
        ("aios-vault/.git/index", b"garbage", "history", "git -C"),
        ("aios-vault/.git/HEAD", b"garbage", "history", "git"),
        ("aios-vault/.git/MERGE_HEAD", b"", "history", "merge"),
        ("aios-vault/AIOS/Projects/main/app.md", b"- caf\xe9\n", "notes", "UTF-8"),
        ("aios-vault/AIOS/Projects/main/app.md", b"<<<<<<< HEAD\n- a\n=======\n- b\n>>>>>>> x\n", "notes", "conflict"),
        (".local/share/aios/hook", b"#!/bin/sh\nexit 0\n", "guard", "aios init"),
        ("work/app/.claude/settings.json", b'{"hooks": {},}', "wiring main/app", "settings.json"),
        ("work/app/.claude/settings.local.json", b"{}", "wiring main/app", "aios wire"),
        (".claude/settings.json", b'{"disableAllHooks": true}', "wiring main/app", "disableAllHooks"),
    ],
)
def test_a_broken_file_is_named_with_its_fix(home, request, path, data, check, said):
    if check.startswith("wiring") or "scope add" in said:
        request.getfixturevalue("repo")
    (home.path / path).parent.mkdir(parents=True, exist_ok=True)
    (home.path / path).write_bytes(data)
    assert said in found("fail")[check]


def test_damaged_state_is_no_failure(repo):
    repo.session().turn("Tune the pool")
    repo.aios("ingest")
    repo.log("The pool caps at 20.")
    assert found("fail") == {}
    chance = random.Random(1)
    for path in sorted((repo.home.path / ".local/state").rglob("*")):
        if path.is_file():
            path.write_bytes(chance.randbytes(200))
    assert found("fail") == {}


def test_a_pipe_in_place_of_a_manifest_does_not_hang_it(home):
    (home.path / SYSTEMS / "layers.tsv").unlink()
    os.mkfifo(home.path / SYSTEMS / "layers.tsv")
    assert "not a file" in found("fail")["vault"]


def test_a_secret_typed_by_hand_fails_without_being_repeated(home):
    token = "ghp_" + "".join(random.Random(2).choices("abcdefghijkLMNOPQRSTUV0123456789", k=36))
    put(home, "AIOS/Wiki/main/Deploy.md", f"Use {token}\n")
    said = found("fail")["history"]
    assert "Deploy.md, line 1" in said
    assert token not in said


def test_a_read_only_vault_fails(home, read_only):
    assert "Nothing can be written" in home.run(*read_only(home.vault), "aios", "doctor", code=1).stdout


def test_what_is_only_overdue_or_elsewhere_is_a_warning(repo):
    repo.aios("engine", "command", "--command", "true")
    session(repo.home, 8, "user: Tune the pool", queued=True)
    shutil.rmtree(repo.path)
    assert found("fail") == {}
    assert set(warned := found("warn")) == {"wiring", "ingest"}
    assert f"aios unwire {repo.path}" in warned["wiring"]
    repo.home.aios("unwire", repo.path)
    assert "No repo is wired" in found("warn")["wiring"]


def test_a_skill_that_cannot_load_and_a_connection_without_its_key_are_warnings(home):
    put(home, "AIOS/Skills/notes/skill.md", "Steps.\n")
    put(home, "AGENTS.md", "## Active skills\n\n- notes\n")
    header = "base_url: https://api.example.com\nauth: KEY as bearer\ncalls:\n  me: GET /me"
    put(home, "AIOS/References/main/tracker.md", f"---\n{header}\n---\n")
    warned = found("warn")
    assert "aios skill check notes" in warned["skills"]
    assert "aios connection check tracker" in warned["connections"]


def test_a_client_that_ran_without_the_hooks_is_noticed(repo):
    slug = "".join(c if c.isalnum() else "-" for c in str(repo.path))
    transcript = repo.home.path / f".claude/projects/{slug}/one.jsonl"
    transcript.parent.mkdir(parents=True)
    transcript.write_text(f'{{"type": "user", "cwd": "{repo.path}"}}\n')
    os.utime(repo.path / ".claude/settings.local.json", (time.time() - 5 * 86400,) * 2)
    assert "without calling them" in found("warn")["wiring main/app"]
    repo.session()
    assert found("warn") == {}


def test_a_failed_sync_is_a_failure_unless_one_worked_lately(home):
    home.git("remote", "add", "origin", str(home.path / "gone.git"))
    home.aios("sync", code=1)
    assert "sync" in found("fail")
    record_sync(open_vault())
    home.aios("sync", code=1)
    assert "sync" in found("warn")
