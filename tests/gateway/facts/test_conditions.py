import pytest
from hypothesis import given
from hypothesis import strategies as st

from aios_hooks.formats.fact import Fact, parse_fact
from aios_hooks.vault.facts import read_facts
from aios_hooks.vault.layout import Project
from aios_hooks.vault.vault import open_vault


def stored(fact_id):
    return next(
        fact for fact in read_facts(open_vault(), Project("main", "app"), everything=True) if fact.id == fact_id
    )


@given(st.text() | st.lists(st.sampled_from(["-->", "<!--", "%%", "+", " ", "`", "=", "%2D", "-", "\n"])).map("".join))
def test_any_text_in_a_facts_comment_reads_back_and_changes_nothing_else(text):
    fact = Fact("abcd1234", "Words.", "rule", "agent", "2026-01-01")
    fact.quote = fact.forbid_text = text
    read = parse_fact(fact.bullet()[2:], "fact", "AIOS/Projects/main/app.md")
    assert (read.quote, read.forbid_text) == (text, text)
    assert (read.id, read.text, read.source, read.kind, read.anchor_tokens) == (
        "abcd1234",
        "Words.",
        "agent",
        "rule",
        [],
    )


def test_a_correction_keeps_the_place_and_ends_the_check(repo):
    repo.write("web/app.js", "")
    first = repo.log("Use pnpm.", "--under", "./web/", "--before", "npm install", "--forbid-command", "npm install")
    old = stored(first)
    assert (old.kind, old.under, old.before, old.forbid_command) == ("rule", "web", "npm install", "npm install")
    assert not old.check_is_proposed
    new = stored(repo.json("correct", first, "Use bun.")["id"])
    assert (new.under, new.before, new.has_check) == ("web", "npm install", False)


def test_the_same_words_gain_a_check_or_hold_for_another_folder(repo):
    repo.write("web/a", "")
    repo.write("api/a", "")
    first = repo.log("No console.log.", "--kind", "rule", "--under", "web")
    assert repo.log("No console.log.", "--forbid-text", r"console\.log") == first
    assert stored(first).forbid_text == r"console\.log"
    assert stored(repo.log("No console.log.", "--kind", "rule", "--under", "api")).under == "api"
    assert stored(first).under == "web"


def test_a_bad_condition_is_refused_with_its_cause(repo):
    for cause, flags in {
        "no folder nope": ["--under", "nope"],
        "outside the repo": ["--under", "../other"],
        "Only a rule": ["--kind", "todo", "--forbid-text", "x"],
        "Only a project's": ["--to", "learnings", "--under", "."],
    }.items():
        assert cause in repo.aios("log", "Words.", *flags, code=2).stderr
    assert repo.facts() == []


@pytest.mark.parametrize(
    "comment",
    [
        "forbid-command=npm+install",
        "forbid-command=npm install",
        'forbid-command="npm install"',
        "forbid-command=“npm install” before=git push --force",
        "2026-01-02 user forbid-command=npm install",
    ],
)
def test_a_check_that_is_typed_by_hand_is_enforced(repo, comment):
    repo.note.write_text(f"## Rules\n- Use pnpm. <!-- {comment} -->\n")
    assert [(x["text"], x["forbid_command"]) for x in repo.json("facts")] == [("Use pnpm.", "npm install")]
    assert repo.aios("guard", "explain", "npm install x", code=None).stdout.startswith("deny")
    assert repo.aios("guard", "explain", "npm test").stdout.startswith("pass")


@pytest.mark.parametrize("pattern", [r"print\(.+\) # 100%", '"secret"', "'a' or 'b'"])
def test_a_pattern_in_quotes_is_read_as_typed_and_survives_a_rewrite(pattern):
    typed = parse_fact(f"No prints. <!-- forbid-text=“{pattern}” under=src -->", "rule", "note.md")
    again = parse_fact(typed.bullet()[2:], "rule", "note.md")
    assert [(fact.forbid_text, fact.under) for fact in (typed, again)] == [(pattern, "src")] * 2


def test_a_check_that_is_typed_after_a_recorded_rule_joins_it_and_ends_with_it(repo):
    rule = repo.log("Use pnpm.", "--kind", "rule")
    repo.note.write_text(repo.note.read_text().replace(f"^{rule}", f"^{rule} <!-- forbid-command=npm install -->"))
    assert (stored(rule).source, stored(rule).forbid_command) == ("agent", "npm install")
    assert not stored(repo.json("correct", rule, "Use npm.")["id"]).has_check
