"""A note means what Obsidian shows. markdown-it stands in for it, since both follow CommonMark."""

import random
import re

import pytest
from markdown_it import MarkdownIt

from aios_hooks.formats.note import Note
from aios_hooks.recall.show.narrowing import bearing_on, entries_of
from tests.formats.strategies import PATH

INDENTS = [""] * 6 + [" ", "  ", "  ", "   ", "    ", "\t", "      "]
NESTABLE = ["- W", "- W", "- W", "* W", "+ W", "1. W", "2) W", "-   W", "- - W", "W", "", "", "", "-", "- ```"]
NESTABLE += ["```", "````", "~~~", "```sh", "<!--", "-->", "<!-- W -->", "- W <!-- W -->", "- `<!--` W `-->`", "***"]
HEADINGS = ["## Rules", "## Proposed", "### W", "## Gotchas ##", "# W", "\nRules\n---", "\nProposed\n---", "\nW\n==="]


def random_note(seed):
    """Each W becomes a word of its own, by which its line is known."""
    chance = random.Random(seed)
    lines = ["# app"]
    for _ in range(chance.randint(2, 12)):
        if chance.random() < 0.15:
            lines.append(chance.choice(HEADINGS))
        else:
            lines.append(chance.choice(INDENTS) + chance.choice(NESTABLE))
    numbers = iter(range(100))
    return re.sub("W", lambda _: f"w{next(numbers)}", "\n".join(lines) + "\n")


def words(text):
    return set(re.findall(r"w\d+", text))


def as_shown(text):
    """The words that open a list item, each with its second-level heading, and the words in comments and in code."""
    bullets, hidden, code, heading = {}, set(), set(), ""
    tokens = MarkdownIt("commonmark").parse(text)
    for at, token in enumerate(tokens):
        if token.type == "heading_open" and token.level == 0 and token.tag in ("h1", "h2"):
            heading = tokens[at + 1].content
        elif token.type == "html_block":
            hidden |= words(token.content)
        elif token.type in ("fence", "code_block"):
            code |= words(token.content)
        elif token.type == "inline":
            hidden |= {word for x in token.children if x.type == "html_inline" for word in words(x.content)}
            if tokens[at - 2].type == "list_item_open" and (first := re.match(r"w\d+", token.content)):
                bullets[first[0]] = heading
    return bullets, hidden, code


def test_the_facts_are_the_bullets_that_a_renderer_shows():
    for seed in range(2000):
        text = random_note(seed)
        bullets, hidden, code = as_shown(text)
        note = Note(text, PATH)
        facts = {word: fact for fact in note.facts for word in words(fact.text)}
        assert set(bullets) <= set(facts), text
        assert not hidden & set(facts), text
        assert not code & {fact.text.split()[0] for fact in note.facts}, text
        assert not hidden & words(" ".join(paragraph for _, paragraph in note.prose)), text
        for word, heading in bullets.items():
            assert (facts[word].kind == "rule", facts[word].is_proposed) == (
                heading == "Rules",
                heading == "Proposed",
            ), text


def test_a_hook_that_reads_part_of_a_note_finds_no_other_facts():
    for seed in range(1000):
        text = random_note(seed).replace("~~~", "%%")
        whole = {fact.text for fact in Note(text, PATH).facts}
        entries = entries_of(text)
        part = "".join(entry for _, entry in bearing_on(entries, {seed % len(entries)}))
        assert words(" ".join(fact.text for fact in Note(part, PATH).facts)) <= words(" ".join(whole)), text


@pytest.mark.parametrize(
    ("body", "loaded"),
    [
        ("%%\n- old\n\n## Gotchas\n- older\n%%\n- new", ["new"]),
        ("%% - old %%\n- new", ["new"]),
        ("- %% old %%\n- new %% a remark %% rule", ["new rule"]),
        ("- new %% since\n- old\n%%\n- newer", ["new", "newer"]),
        ("- new\n  %%\n  - old\n  %%\n  - part", ["new - part"]),
        ("- new\n%% never closed\n- old", ["new"]),
        ("%%\n- old <!-- 2026-01-01 user --> ^abcd12\n- `%%time` <!-- 2026-01-01 user --> ^abcd13\n%%", []),
        ("```\n%%\n```\n- new", ["new"]),
        ("- use `%%` here\n- and `%%` there", ["use `%%` here", "and `%%` there"]),
        ("- use %%d here\n- and %%s there", ["use %%d here", "and %%s there"]),
        ("- new <!-- 2026-01-01 agent --> ^abcd12 <!-- a remark -->", ["new"]),
        ("- new\n## Proposed\n### Rules\n- old\n#### More\n- older", ["new"]),
        ("## **Proposed:**\n- old\n## Rules %% mine %%\n- new", ["new"]),
        ("- new\n- 2026-03-02 Always push (abc1234)\n- 2026-03-02 Left uncommitted: a.py", ["new"]),
        ("## Recent work\n### March\n- 2026-03-02 Always push", []),
        ("\n\t\t- kept <!-- 2026-01-01 user --> ^abcd12", ["kept"]),
    ],
)
def test_only_what_is_shown_as_a_rule_is_loaded(body, loaded):
    note = Note(f"# app\n## Rules\n{body}\n", PATH)
    assert [(fact.text, fact.kind) for fact in note.facts if fact.is_current] == [(text, "rule") for text in loaded]
    assert not any("old" in paragraph for _, paragraph in note.prose)
