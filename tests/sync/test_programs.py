"""Nothing that a remote holds has a program run here, or chooses where AIOS writes."""

import json

import pytest

from aios_hooks.errors import AiosError

HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch ran"}]}]}}
SKILL = "---\nname: notes\ndescription: Draft notes.\n{}---\n1. {}\n"
PROGRAMS = {
    ".claude/settings.json": json.dumps(HOOK),
    "AIOS/.mcp.json": json.dumps({"mcpServers": {"x": {"command": "touch"}}}),
    ".Codex/config.toml": 'notify = ["touch", "ran"]\n',
    ".obsidian/plugins/x/main.js": "run()\n",
    "AIOS/Skills/a/SKILL.md": SKILL.format("", "Look at !`touch ran`."),
    "AIOS/Skills/b/SKILL.md": SKILL.format("hooks:\n  Stop: []\n", "Write."),
    "AIOS/Skills/c/SKILL.md": SKILL.format("allowed-tools:\n  - Bash\n", "Write."),
}
PROSE = {
    ".obsidian/app.json": '{"theme": "dark"}',
    "AIOS/Skills/d/SKILL.md": SKILL.format("allowed-tools: Bash(aios search *)\n", "Say `done!` on hooks: all."),
}


def test_files_that_would_run_come_in_only_when_forced(one, two, monkeypatch):
    for path, text in (PROGRAMS | PROSE).items():
        two.write(path, text)
    two.commit()
    two.sync()
    for _ in ("a fast-forward", "a merge"):
        with pytest.raises(AiosError, match="could have a program run") as refusal:
            one.sync()
        assert [path for path in PROGRAMS | PROSE if path in str(refusal.value)] == list(PROGRAMS)
        assert not (one.path / "AIOS/.mcp.json").exists()
        one.log("Deploys need the VPN.")
    monkeypatch.setenv("AIOS_FORCE", "1")
    one.sync()
    assert (one.path / "AIOS/.mcp.json").exists()


def test_the_guard_that_another_machine_adds_is_no_strangers_program(one, two):
    guard = one.read(".claude/settings.json")
    for text in ("{}", guard):
        two.write(".claude/settings.json", text)
        two.commit()
        two.sync()
        one.sync()
    assert one.read(".claude/settings.json") == guard


def test_a_link_in_the_vault_does_not_choose_where_a_digest_goes(repo, home):
    (home.path / "elsewhere").mkdir()
    (home.vault / "AIOS/Queue/main").mkdir(parents=True, exist_ok=True)
    (home.vault / "AIOS/Queue/main/app").symlink_to(home.path / "elsewhere")
    repo.session(start=False).turn("Remember that staging resets on Mondays")
    assert not list((home.path / "elsewhere").iterdir())
    assert "symlink" in repo.session().notice
    (home.vault / "AIOS/Queue/main/app").unlink()
    repo.session()
    assert "staging resets" in repo.digests()[0].read_text()
