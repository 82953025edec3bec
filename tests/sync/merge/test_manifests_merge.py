import pytest

from aios_hooks.errors import AiosError
from aios_hooks.sync.merge.manifests import merge_grants, merge_map, merge_repos, merge_scopes


def table(*rows):
    return "# a comment\n" + "".join(row.replace(" ", "\t") + "\n" for row in rows)


@pytest.mark.parametrize(
    ("merge", "base", "ours", "theirs", "merged"),
    [
        (merge_grants, ["a main read"], [], ["a main read,append", "b main read"], ["b main read"]),
        (
            merge_grants,
            ["a main read", "b main read"],
            ["b main read"],
            ["b main read", "a main read"],
            ["b main read"],
        ),
        (merge_grants, ["a main read,append"], ["a main read"], ["a main read,append,create"], ["a main read,create"]),
        (merge_grants, ["a main read", "oops"], ["a main read"], ["b main read"], ["b main read"]),
        (merge_scopes, ["w W - -"], ["w W acme -"], ["w W acme main"], ["w W acme main"]),
        (merge_scopes, [], ["main main - -"], ["main main - -"], ["main main - -"]),
        (merge_repos, [], ["/a main app o"], ["/a main app -"], ["/a main app o"]),
    ],
)
def test_a_manifest_keeps_one_row_for_each_thing_and_what_was_revoked_stays_so(merge, base, ours, theirs, merged):
    assert merge(table(*base), table(*ours), table(*theirs)) == table(*merged)
    assert merge(table(*base), table(*theirs), table(*ours)) == table(*merged)


def test_the_wall_stops_the_tokens_that_either_side_set():
    assert merge_scopes(table("w W - -"), table("w W acme -"), table("w W initech -")) == table("w W initech|acme -")


def test_one_path_wired_to_two_projects_is_refused():
    with pytest.raises(AiosError, match="aios unwire"):
        merge_repos(table(), table("/a main app -"), table("/a work app -"))


@pytest.mark.parametrize("ours", ["Project note; last work 2026-01-09", "My own words"])
def test_the_map_keeps_one_line_a_note(ours):
    def listing(summary):
        return f"# Knowledge Map\n\n- [[AIOS/Projects/main/app|app]] — {summary}\n"

    assert merge_map(listing("Project note"), listing(ours), listing("Project note; last work 2026-01-02")) == listing(
        ours
    )
