import tomllib

import pytest

from aios_hooks.sync.merge.settings import merge_settings

BASE = "format = 1\n# kept\n"


@pytest.mark.parametrize(
    ("ours", "theirs", "values"),
    [
        ("[a]\nx = 1\n", "[a]\ny = 2\n", {"a": {"x": 1, "y": 2}}),
        ("a.x = 1\n", "[a]\ny = 2\n", {"a": {"x": 1, "y": 2}}),
        ("top = 1\n", "[a]\ny = 2\n", {"top": 1, "a": {"y": 2}}),
        ("[a.b]\nx = 1\n", "a = {y = 2}\n", {"a": {"b": {"x": 1}, "y": 2}}),
        ('[p."m/a".d]\nx = 1\n', 'p."m/b".d.x = 2\n', {"p": {"m/a": {"d": {"x": 1}}, "m/b": {"d": {"x": 2}}}}),
        ("[[g.rules]]\nm = 'o'\n", "[[g.rules]]\nm = 't'\n", {"g": {"rules": [{"m": "t"}, {"m": "o"}]}}),
    ],
)
def test_settings_merge_by_key_into_valid_toml(ours, theirs, values):
    text, overruled = merge_settings(BASE, BASE + "# mine\n" + ours, BASE + theirs)
    assert (tomllib.loads(text), overruled) == ({"format": 1, **values}, [])
    assert "# kept\n" in text and "# mine\n" in text


def test_a_key_that_both_set_has_the_remotes_value_and_ours_in_a_comment():
    text, overruled = merge_settings(BASE, BASE + "[a]\nx = 'o'\n", BASE + "[a]\nx = 't'\n")
    assert (tomllib.loads(text)["a"], overruled) == ({"x": "t"}, ["`a.x`"])
    assert text.endswith('# Another machine had: a.x = "o"\n')


@pytest.mark.parametrize("newline", ["\r\n", "\r"])
def test_another_editors_line_ends_lose_no_setting(newline):
    text, _ = merge_settings(BASE, (BASE + "x = 1").replace("\n", newline), BASE + "y = 2\n")
    assert tomllib.loads(text) == {"format": 1, "x": 1, "y": 2}
