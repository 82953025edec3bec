import shutil

import pytest

from aios_hooks.errors import AiosError, UsageError
from aios_hooks.gateway.caller import Caller
from aios_hooks.setup.init import init
from aios_hooks.setup.uninstall import uninstall
from aios_hooks.skills.check import check_skills
from aios_hooks.skills.manage import enable_skill, new_skill
from aios_hooks.vault.vault import open_vault


def make(name="notes"):
    new_skill(open_vault(), Caller(), name, "Draft notes: use before a release.", "1. Read the log.")
    enable_skill(open_vault(), Caller(), name)


def drop(home, path, text):
    file = home.vault / "AIOS/Skills" / path
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text)


def test_only_an_enabled_skill_is_linked_and_listed(home):
    link, prompt = home.path / ".claude/skills/notes", home.vault / "AGENTS.md"
    before = prompt.read_bytes()
    home.aios("skill", "new", "notes")
    assert "Write a description" in home.aios("skill", "enable", "notes", code=1).stderr
    assert not link.exists()
    drop(home, "notes/SKILL.md", "---\nname: notes\ndescription: Draft notes.\n---\n" + "step " * 80)
    drop(home, "notes/references/style.md", "x" * 4000)
    home.aios("skill", "enable", "notes")
    assert link.resolve() == home.vault / "AIOS/Skills/notes"
    assert "## Active skills\n- notes: " in prompt.read_text()
    assert home.git("status", "--porcelain") == ""
    assert not (home.path / ".agents").exists()
    assert home.json("skill", "list") == [{"name": "notes", "enabled": True, "description": "Draft notes."}]
    assert home.json("skill", "check")[0]["tokens"] == {"description": 5, "body": 100, "files": 1000}
    home.aios("skill", "disable", "notes")
    assert (link.is_symlink(), prompt.read_bytes()) == (False, before)


def test_links_follow_the_clients_in_use_and_go_at_uninstall(home, wire):
    make()
    wire(home.repo(), client="codex")
    assert (home.path / ".agents/skills/notes/SKILL.md").is_file()
    uninstall()
    assert not (home.path / ".agents").exists() and not (home.path / ".claude").exists()
    assert (home.vault / "AIOS/Skills/notes/SKILL.md").is_file()


def test_a_second_machine_gets_the_enabled_skills_at_init(home, monkeypatch):
    make()
    new_skill(open_vault(), Caller(), "draft")
    second = home.path / "second"
    home.git("clone", "-q", home.vault, second / "vault")
    monkeypatch.setenv("HOME", str(second))
    init(Caller(), str(second / "vault"))
    assert (second / ".claude/skills/notes").resolve() == second / "vault/AIOS/Skills/notes"
    assert not (second / ".claude/skills/draft").exists()
    shutil.move(second / "vault", second / "moved")
    init(Caller(), str(second / "moved"))
    assert (second / ".claude/skills/notes/SKILL.md").is_file()


def test_a_skill_takes_the_place_of_nothing(home):
    for name in ("loop", "aios-log", "wiki-lint", "../up", "Two Words", "a--b"):
        with pytest.raises(UsageError):
            new_skill(open_vault(), Caller(), name)
    (home.path / ".claude/skills/notes").mkdir(parents=True)
    with pytest.raises(AiosError, match="your own"):
        make()
    assert "notes" not in (home.vault / "AGENTS.md").read_text().partition("## Active skills")[2]


def test_check_finds_what_clients_silently_ignore(home):
    def skill(name, extra="", body="Do it."):
        return f"---\nname: {name}\ndescription: Does it.\n{extra}---\n{body}\n"

    token = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    cases = {
        "good/SKILL.md": (skill("good", "allowed-tools: Read\n", "Run `scripts/x.sh` of the repo."), None),
        "lower/skill.md": (skill("lower"), "exactly AIOS/Skills/lower/SKILL.md"),
        "loose.md": (skill("loose"), "exactly AIOS/Skills/loose/SKILL.md"),
        "group/inner/SKILL.md": (skill("inner"), "Clients ignore it"),
        "typo/SKILL.md": (skill("typo", "allowed_tools: Read\n"), "Write `allowed-tools`"),
        "named/SKILL.md": (skill("other"), "`name: named`"),
        "colon/SKILL.md": (skill("colon", "license: a: b\n"), "not valid YAML"),
        "bare/SKILL.md": ("\n" + skill("bare"), "first line"),
        "bom/SKILL.md": ("\ufeff" + skill("bom"), "BOM"),
        "long/SKILL.md": (skill("long", body="word " * 5000), "tokens"),
        "link/SKILL.md": (skill("link", body="See [it](references/gone.md)."), "references/gone.md"),
        "shell/SKILL.md": (skill("shell", body="!`echo $ARGUMENTS`"), "unquoted"),
        "leak/SKILL.md": (skill("leak", body=token), "secret"),
    }
    for path, (text, _) in cases.items():
        drop(home, path, text)
    reports = {report.name: report.findings for report in check_skills(open_vault())}
    for path, (_, words) in cases.items():
        findings = reports[path.partition("/")[0].removesuffix(".md")]
        assert [words in each.message for each in findings] == ([True] if words else []), findings
