import random
import subprocess
import sys
import unicodedata
from pathlib import Path
from types import SimpleNamespace

import pytest

from aios_hooks.errors import AiosError
from aios_hooks.policy.wall import Wall, compile_tokens


def scope(name, tokens="", allow_from=()):
    return SimpleNamespace(name=name, tokens=tokens, allow_from=allow_from)


def wall(tokens):
    return Wall([scope("work", tokens), scope("home")])


@pytest.mark.parametrize(
    ("tokens", "token"),
    [
        ("acme", "ACME"),
        ("acme", "Ａｃｍｅ"),
        ("acme", "ac\u200bm\u00ade"),
        ("ＡＣＭＥ（１）", "acme(1)"),
        ("café", unicodedata.normalize("NFD", "CAFÉ")),
        (unicodedata.normalize("NFD", "Café"), "café"),
        ("caf[éè]", "CAFÈ"),
        ("straße", "STRASSE"),
        ("strasse", "Straße"),
        ("istanbul", "İSTANBUL"),
        ("한글", unicodedata.normalize("NFD", "한글")),
        ("ガス", "ｶﾞｽ"),
        ("PROJ-[[:digit:]]+", "proj\u2011123"),
        ("acme[[:space:]_]corp", "Acme\u00a0Corp"),
        (r"\<acme\>", "acme"),
        ("[[:<:]]acme[[:>:]]", "acme"),
        (r"acme\Sio", "acme.io"),
    ],
)
def test_a_token_is_found_and_masked_in_any_case_and_form(tokens, token):
    text = f"ﬁrst e\u0301 {token}, then ß"
    assert wall(tokens).crossing("home", text) == "work"
    assert wall(tokens).mask("home", text) == "ﬁrst e\u0301 [walled], then ß"
    assert wall(tokens).crossing("work", text) is None
    assert wall(tokens).mask("work", text) == text


def test_word_edges_hold():
    assert wall(r"\<acme\>").crossing("home", "acmes and macme") is None
    assert wall(r"\<acme\>").crossing("home", "Acme™") == "work"


def test_allow_from_is_one_way():
    both = Wall([scope("work", "acme", ("home",)), scope("home", "garden")])
    assert both.crossing("work", "the garden") is None
    assert both.crossing("home", "at acme") == "work"


def test_overlapping_tokens_of_two_scopes_become_one_mask():
    assert Wall([scope("a", "big co"), scope("b", "corp")]).mask("c", "a big corp.") == "a [walled]."


def test_a_mask_is_no_crossing():
    assert wall("wall|led").mask("home", "a wall") == "a [walled]"
    assert wall("wall|led").crossing("home", "a [walled]") is None


@pytest.mark.parametrize(
    "tokens", ["(acme", "acme|", "x*", "", r"\b", "[[:nope:]]", "[:digit:]", "[a", "a\\", "\u200b", "a{99999999999}"]
)
def test_a_bad_pattern_is_an_error(tokens):
    with pytest.raises(AiosError, match="The wall's pattern"):
        compile_tokens(tokens)


def test_a_bad_pattern_never_turns_the_wall_off():
    with pytest.raises(AiosError, match=r"'work'.*layers\.tsv"):
        wall("(acme").crossing("home", "anything")


def test_masked_text_never_crosses():
    rng = random.Random(1)
    parts = ["ac", "me", "ＡＣ", "\u200b", "\u0301", "é", "ß", "ss", " ", "ᄒ", "ᅡ", "ﬁ", "ｶ", "ﾞ", "[walled]", "\ud800"]
    barrier = wall(r"acme|\<ss|하|ガ|f")
    for _ in range(2000):
        masked = barrier.mask("home", "".join(rng.choices(parts, k=8)))
        assert barrier.crossing("home", masked) is None


def test_a_wall_with_no_tokens_imports_no_re():
    code = (
        "import sys; from aios_hooks.policy.wall import Wall\n"
        "class Scope: name, tokens, allow_from = 'work', '', ()\n"
        "print(Wall([Scope]).crossing('home', 'é'), Wall([Scope]).mask('home', 'x'), 're' in sys.modules)"
    )
    root = Path(__file__).parents[2]
    assert subprocess.check_output([sys.executable, "-S", "-c", code], cwd=root, env={}, text=True) == "None x False\n"
