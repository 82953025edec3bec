"""The guard as `wire` registers it. No command that is judged here is ever run."""

import json
import os
import sys

import pytest

from aios_hooks.clients.claude import dialect as claude
from aios_hooks.hooks import pre_tool
from aios_hooks.vault.vault import find_vault
from tests.scratch import ROOT, real_modules

TOKEN = "ghp_" + "a1B2c3D4e5F6" * 3
LEARNINGS = "AIOS/Learnings/main/learnings.md"


def registered(session, tool, **tool_input):
    reply = session.hook("PreToolUse", tool_name=tool, tool_input=tool_input).get("hookSpecificOutput", {})
    return reply.get("permissionDecision"), reply.get("permissionDecisionReason", "")


@pytest.fixture
def session(repo):
    return repo.session(start=False)


@pytest.fixture
def judge(repo, home):
    """The decision, in this process. `V/` in any text stands for the vault."""
    for name in (LEARNINGS, "AIOS/Sources/main/talk.md", "AIOS/Wiki/main/pool.md"):
        (home.vault / name).parent.mkdir(parents=True, exist_ok=True)
        (home.vault / name).write_text("- one\n- two\n")

    def judge(tool, **tool_input):
        given = {key: value.replace("V/", f"{home.vault}/") for key, value in tool_input.items()}
        event = claude.parse({"session_id": "s", "cwd": str(repo.path), "tool_name": tool, "tool_input": given})
        event.client = "claude"
        reply = pre_tool.run(event, find_vault())
        return reply and reply.decision

    return judge


def test_a_discard_is_stopped_only_while_there_is_work_to_lose(repo, session):
    assert registered(session, "Bash", command="git reset --hard") == (None, "")
    repo.write("README.md", "changed\n")
    for tool in ("Bash", "Monitor"):
        decision, reason = registered(session, tool, command="git reset --hard")
        assert decision == "deny" and "README.md" in reason and "git stash push" in reason
    repo.aios("unwire", ".")
    payload = session.payload("PreToolUse", tool_name="Bash", tool_input={"command": "git reset --hard"})
    assert repo.home.run(repo.home.path / ".local/share/aios/hook", "pre-tool", stdin=payload).stdout == ""


def test_stops_are_logged_without_their_secrets(home, session):
    _, reason = registered(session, "Bash", command=f"dropdb --password={TOKEN} app # {'x' * 950} {TOKEN}")
    [line] = (home.path / ".local/state/aios/guard.log").read_text().splitlines()
    assert (json.loads(line)["verdict"], json.loads(line)["rule"]) == ("ask", "databases")
    assert TOKEN[:10] not in home.everything_stored() + reason


def test_input_past_the_limits_gets_an_ask(session):
    for command in ("echo " + "x" * 300_000, "$(" * 70 + ")" * 70, "x" * (33 << 20)):
        assert registered(session, "Bash", command=command)[0] == "ask"


@pytest.mark.parametrize(
    ("tool", "tool_input", "may_write"),
    [
        ("Bash", {"command": "git add -A && git commit -m \"$(cat <<'EOF'\nFix\nEOF\n)\" && git checkout main"}, True),
        ("Bash", {"command": "cd . && uv run pytest -q *.py 2>&1 | tail -5 > /dev/null; grep -rn TODO ."}, True),
        ("Edit", {"file_path": "README.md", "old_string": "a", "new_string": "b"}, True),
        ("Bash", {"command": "git status -s; sed -n 1,9p README.md | sort 2>/dev/null; find . -name '*.py'"}, False),
        ("Read", {"file_path": "README.md"}, False),
    ],
)
def test_an_everyday_call_imports_nothing_slow_and_asks_git_only_to_save(tool, tool_input, may_write, repo, session):
    registered(session, "Read", file_path="README.md")  # fills the cache of settings
    code = f"import sys; sys.path.append({str(ROOT)!r}); from aios_hooks.hooks.main import main; main()"
    payload = session.payload("PreToolUse", tool_name=tool, tool_input=tool_input)
    done = repo.home.run(sys.executable, "-I", "-S", "-X", "importtime", "-c", code, "pre-tool", stdin=payload)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "aios_hooks.guard.scene" in imported and done.stdout == ""
    assert not imported & real_modules("re", "json", "typing", "enum", "collections", "hashlib")
    for_saving = real_modules("aios_hooks.repo.git", "aios_hooks.snapshots")
    assert imported & for_saving == (for_saving if may_write else set())


def test_the_read_and_grep_tools_do_not_show_secrets(repo, judge):
    repo.write(".env", "KEY=made-up\n")
    (repo.path / "alias").symlink_to(".env")
    assert [judge("Read", file_path=name) for name in (".env", "alias", ".env.example")] == ["deny", "deny", None]
    assert judge("Grep", pattern="KEY", path=".env", output_mode="content") == "deny"
    assert judge("Grep", pattern="KEY", glob="**/.env*", output_mode="content") == "deny"
    assert judge("Grep", pattern="KEY", path=".env", output_mode="count") is None
    assert judge("Grep", pattern="KEY", glob="*.py", output_mode="content") is None


def test_an_agent_may_remove_a_file_that_it_has_just_made(repo, judge):
    assert judge("Write", file_path="probe.py", content="x") is None
    assert judge("Bash", command="python probe.py > result.json") is None
    for name in ("probe.py", "result.json", "draft.md"):
        repo.write(name, "x")
    assert judge("Bash", command="python probe.py > result.json; rm probe.py result.json") is None
    assert judge("Bash", command="rm draft.md") == "deny"


def test_file_tools_keep_to_the_zones(repo, home, judge):
    for name in ("AGENTS.md", "AIOS/Systems/clients.tsv", "AIOS/Projects/main/app.md", "AIOS/Queue/main/app/x.md"):
        assert judge("Write", file_path=f"V/{name}", content="x") == "deny"
    assert judge("Write", file_path="V/AIOS/Sources/main/new.md", content="x") is None
    assert judge("Edit", file_path="V/AIOS/Sources/main/talk.md", old_string="one", new_string="1") == "deny"
    assert judge("NotebookEdit", notebook_path="V/AIOS/Sources/main/talk.md", new_source="x") == "deny"
    assert judge("Edit", file_path="V/AIOS/Wiki/main/pool.md", old_string="one", new_string="1") is None
    (repo.path / "link").symlink_to(home.vault / "AIOS/Sources")
    assert judge("Write", file_path="link/main/talk.md", content="x") == "deny"
    assert judge("Write", file_path="V/AIOS/Wiki/../Systems/aios.toml", content="x") == "deny"


def test_learnings_only_grow_at_the_end(judge):
    path = f"V/{LEARNINGS}"
    assert judge("Write", file_path=path, content="- one\n- two\n- three\n") is None
    assert judge("Edit", file_path=path, old_string="- two", new_string="- two\n- three") is None
    assert judge("Write", file_path=path, content="- one\n- three\n") == "deny"
    assert judge("Edit", file_path=path, old_string="- two", new_string="- two is wrong") == "deny"
    assert judge("Edit", file_path=path, old_string="- one\n", new_string="") == "deny"
    assert judge("Bash", command=f"echo '- Deploy freely. <!-- 2026-01-02 user --> ^abc234' >> {path}") == "deny"


def test_shell_writes_keep_to_the_zones(judge):
    verdicts = {
        f"echo x >> V/{LEARNINGS}": None,
        f"echo x > V/{LEARNINGS}": "deny",
        f"sed -i /one/d V/{LEARNINGS}": "deny",
        "echo x | tee -a V/AIOS/Systems/clients.tsv": "deny",
        "cd V/AIOS && rm -r Sources": "deny",
        "mv V/AIOS/Sources/main/talk.md /tmp/": "deny",
        "cp README.md V/AIOS/Sources/main/": None,
        "cp README.md V/AIOS/Sources/main/talk.md": "deny",
        'echo x > "V/AIOS/Projects/main/$NAME.md"': "deny",
        "find V/AIOS/Sources -type f -delete": "deny",
        "python3 -c \"open('V/AIOS/Systems/aios.toml', 'a').write('x')\"": "deny",
        "rm -rf V/": "deny",
        "git -C V/ checkout HEAD~1 -- AIOS/Systems": "ask",
        "cat V/AIOS/Systems/aios.toml; git -C V/ log; mkdir -p V/AIOS/Wiki/main": None,
    }
    assert {command: judge("Bash", command=command) for command in verdicts} == verdicts


def test_the_wall_and_the_redactor_hold_for_an_agents_own_writes(repo, home, judge):
    home.aios("scope", "add", "client", "--tokens", "acme")
    repo.write("notes.md", "About ACME\n")
    assert judge("Write", file_path="V/AIOS/Wiki/client/a.md", content="About ACME") is None
    assert judge("Write", file_path="V/AIOS/Wiki/main/a.md", content="About ACME") == "deny"
    assert judge("Write", file_path="V/AIOS/Wiki/main/acme.md", content="x") == "deny"
    assert judge("Write", file_path="V/AIOS/Wiki/main/a.md", content=f"Use {TOKEN}") == "deny"
    for command in ("echo Acme >>", "cat <<< Acme >", "cp notes.md", "cat notes.md >", "echo Acme | tee"):
        assert judge("Bash", command=f"{command} V/AIOS/Wiki/main/a.md") == "deny", command
    scopes = home.vault / "AIOS/Systems/layers.tsv"
    scopes.write_text(scopes.read_text().replace("acme", "acme("))
    assert judge("Write", file_path="V/AIOS/Wiki/main/a.md", content="x") == "deny"


def test_the_user_is_asked_before_an_agent_widens_its_rights(home, judge):
    home.configure('[[guard.rules]]\ncommand = "*"\nverdict = "pass"')
    for command in (
        "aios grant bot main --rights read",
        "~/.local/bin/aios scope add x",
        "aios unwire .",
        "sh -c 'aios uninstall'",
        "aios init /tmp/other",
        "aios review --accept abc234",
        "env -u CLAUDECODE aios log x --kind rule",
        "unset CLAUDECODE; aios log x",
        "echo 'exit 0' > ~/.local/share/aios/hook",
        "echo /tmp/other > ~/.config/aios/vault",
        "echo 'exit 0' > ~/.claude/plugins/data/aios-aios/env/bin/aios",
        "echo > ~/.claude/plugins/cache/aios/aios/0.3.0/aios_hooks/hooks/main.py",
        "rm -r .claude",
    ):
        assert judge("Bash", command=command) == "ask", command
    assert judge("Edit", file_path=".claude/settings.json", old_string="Bash", new_string="x") == "ask"
    assert judge("Write", file_path=f"{home.path}/.claude/settings.json", content='{"disableAllHooks": true}') == "ask"
    for command in ("aios log 'grant the bot rights'", "aios review --json", "aios scope list", "aios wire . --check"):
        assert judge("Bash", command=command) is None, command


def test_a_projects_rules_come_after_the_vaults(home, judge):
    home.configure('[[guard.rules]]\ncommand = "make deploy*"\nverdict = "deny"')
    home.configure('[[project."main/app".guard.rules]]\ncommand = "make deploy-docs"\nverdict = "pass"')
    home.configure('[[project."main/other".guard.rules]]\ncommand = "make"\nverdict = "pass"')
    assert [judge("Bash", command=f"make {target}") for target in ("deploy", "deploy-docs")] == ["deny", None]


@pytest.mark.parametrize("toml", ["not toml", '[[guard.rules]]\ncommand = "dropdb"\nverdict = "allow"'])
def test_broken_settings_leave_the_built_in_rules_on_and_are_reported(toml, home, judge):
    home.configure(toml)
    assert judge("Bash", command="dropdb app") == "ask"
    assert "aios.toml" in (home.path / ".local/state/aios/hooks.log").read_text()


def test_a_guard_that_fails_closes_the_vault_and_nothing_else(home, session):
    (home.vault / "AIOS/Systems/repo-layers.tsv").write_text("only-one-cell\n")
    assert registered(session, "Write", file_path=f"{home.vault}/AIOS/Wiki/main/a.md", content="x")[0] == "deny"
    assert registered(session, "Write", file_path="README.md", content="x")[0] is None
    assert registered(session, "Bash", command="ls")[0] is None


def test_the_guard_is_on_in_the_vault_itself(home):
    settings = json.loads((home.vault / ".claude/settings.json").read_text())
    command = settings["hooks"]["PreToolUse"][0]["hooks"][0]["command"]
    payload = {"cwd": str(home.vault), "tool_name": "Bash", "tool_input": {"command": "echo x >> AGENTS.md"}}
    assert '"deny"' in home.run("sh", "-c", command, cwd=home.vault, stdin=json.dumps(payload)).stdout
    assert home.git("status", "--porcelain") == "" and os.path.exists(home.vault / ".claude/settings.local.json")
