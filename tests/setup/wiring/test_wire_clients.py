"""Wiring the clients other than Claude Code."""

import json

import pytest

from aios_hooks.clients.registry import adapter
from aios_hooks.clients.settings_file import entries, load_settings
from aios_hooks.setup.wiring.hook_entries import registered, with_entries, without_entries

COMMENTED = (
    '{\n    // mine\n    "ui": {"theme": "a // b"}, /* also, mine */\n    "hooks": {\n        // none yet\n    }\n}\n'
)


@pytest.mark.parametrize("client", ["codex", "gemini", "copilot", "cursor"])
def test_wiring_twice_gives_one_entry_a_hook_and_unwire_gives_back_every_byte(home, client):
    repo, name = home.repo(), adapter(client).SETTINGS
    theirs = '{\r\n\t"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "theirs"}]}]}\r\n}'
    repo.commit("Add", **{name: theirs})
    before = sorted(path.name for path in home.path.iterdir())
    assert f"session-start {client}" in repo.aios("wire", ".", "--client", client, "--dry-run").stdout
    assert repo.git("status", "--porcelain", "--ignored") == ""
    for _ in range(2):
        repo.aios("wire", ".", "--client", client)
    assert len(registered((repo.path / name).read_text(), name)) == len(adapter(client).HOOKS) + 1
    assert repo.git("status", "--porcelain", "--ignored") == f"M {name}"
    assert "$ARGUMENTS" not in (home.path / ".agents/skills/aios-log/SKILL.md").read_text()
    repo.aios("unwire", ".")
    assert (repo.path / name).read_bytes() == theirs.encode()
    assert sorted(path.name for path in home.path.iterdir()) == before


@pytest.mark.parametrize("client", ["codex", "gemini", "opencode"])
def test_local_wiring_is_not_seen_by_git(home, client):
    repo = home.repo()
    repo.aios("wire", ".", "--client", client, "--local")
    assert (repo.path / adapter(client).SETTINGS).exists()
    assert repo.git("status", "--porcelain") == ""


def test_opencodes_plugin_is_removed_however_it_was_saved_and_never_replaces_a_file_of_the_users(home, wire):
    repo = wire(home.repo(), client="opencode")
    plugin = repo.path / adapter("opencode").SETTINGS
    saved = b"\xef\xbb\xbf" + plugin.read_bytes().replace(b"\n", b"\r\n")
    plugin.write_bytes(saved)
    wire(repo, client="opencode")
    assert plugin.read_bytes() == saved
    repo.aios("unwire", ".")
    assert not (repo.path / ".opencode").exists()
    repo.write(adapter("opencode").SETTINGS, "export const Mine = () => ({});\n")
    assert "was not written by AIOS" in repo.aios("wire", ".", "--client", "opencode", code=1).stderr


def test_check_notices_when_copilot_would_skip_the_hooks(home, wire):
    repo = wire(home.repo(), client="copilot")
    assert "until you trust the folder" in repo.aios("wire", ".", "--check", code=1).stdout
    (config := home.path / ".copilot/config.json").parent.mkdir()
    config.write_text("// Managed by the client.\n" + json.dumps({"trustedFolders": [str(repo.path.parent)]}))
    repo.aios("wire", ".", "--check")


def test_entries_that_copilot_would_give_to_powershell_are_idle_there_and_others_are_warned_of(home):
    name = ".claude/settings.json"
    older = with_entries("", name, "claude").replace('"powershell"', '"other"')
    for client, text in (("claude", older), ("copilot", "")):
        assert {entry.hook["powershell"] for entry in entries(with_entries(text, name, client), name)} == {"exit 0"}
    repo = home.repo()
    assert "fail in PowerShell" in repo.aios("wire", ".", "--client", "codex").stdout
    assert "PowerShell" not in repo.aios("wire", ".", "--client", "codex").stdout


def test_the_users_gemini_settings_hold_the_entries_until_the_last_repo_is_unwired(home, wire):
    (own := home.path / ".gemini/settings.json").parent.mkdir()
    own.write_text(COMMENTED)
    one, two = (wire(home.repo(name), client="gemini") for name in ("one", "two"))
    one.aios("unwire", ".")
    two.aios("wire", ".", "--check")
    home.aios("uninstall")
    assert own.read_text() == COMMENTED
    assert not (home.path / ".agents").exists()


def test_broken_user_settings_stop_the_wiring_before_anything_changes(home):
    (own := home.path / ".gemini/settings.json").parent.mkdir()
    own.write_text('{\n"a": }')
    repo = home.repo()
    assert f"{own}, line 2" in repo.aios("wire", ".", "--client", "gemini", code=1).stderr
    assert repo.git("status", "--porcelain", "--ignored") == ""


@pytest.mark.parametrize("text", [COMMENTED, '{"a": 1 // one, two\n}', "// top\n{ /* inside */ }"])
def test_comments_in_geminis_settings_outlive_the_entries(text):
    name = ".gemini/settings.json"
    wired = with_entries(text, name, "gemini")
    assert len(registered(wired, name)) == len(adapter("gemini").HOOKS)
    unwired = without_entries(wired, name)
    assert load_settings(unwired, name) == {k: v for k, v in load_settings(text, name).items() if k != "hooks"}
    for comment in ("// mine", "/* also, mine */", "// one, two", "// top", "/* inside */"):
        assert wired.count(comment) == unwired.count(comment) == text.count(comment)


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("settings.json", lambda _: {"hooksConfig": {"disabled": ["aios-pre-tool"]}}, "/hooks enable aios-pre-tool"),
        ("settings.json", lambda _: {"hooksConfig": {"enabled": False}}, "switches Gemini CLI's hooks off"),
        ("trustedFolders.json", lambda repo: {str(repo.path.parent): "DO_NOT_TRUST"}, "told it not to trust"),
    ],
)
def test_check_notices_when_gemini_would_skip_the_hooks(home, wire, name, value, fault):
    repo = home.repo()
    (home.path / ".gemini").mkdir()
    (home.path / ".gemini" / name).write_text(json.dumps(value(repo)))
    assert fault in wire(repo, client="gemini").aios("wire", ".", "--check", code=1).stdout
