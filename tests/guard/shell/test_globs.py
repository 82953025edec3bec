import fnmatch
import random

from aios_hooks.guard.shell.globs import escape, matches


def test_patterns_match_as_in_the_standard_library():
    chooser = random.Random(1)
    for _ in range(3000):
        pattern = "".join(chooser.choices(["a", "b", ".", "*", "?", "[ab]", "[!a]", "[a-c]"], k=chooser.randint(0, 5)))
        text = "".join(chooser.choices("abc.", k=chooser.randint(0, 5)))
        assert matches(pattern, text) == fnmatch.fnmatchcase(text, pattern), (pattern, text)


def test_escaped_text_matches_only_itself():
    assert matches(escape("a[1]*?\\"), "a[1]*?\\")
    assert not matches(escape("a*"), "ab")
