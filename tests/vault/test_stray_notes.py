"""Notes that a sync tool copied or a person renamed, and settings that name nothing."""

import shutil

import pytest

from aios_hooks.vault.stray_notes import conflict_copies
from aios_hooks.vault.vault import open_vault

PROJECTS = "AIOS/Projects/main"


def test_a_conflict_copy_is_not_served_and_is_named(repo):
    old = repo.log("The pool caps at 20 connections")
    shutil.copy(repo.note, repo.note.with_name("app 2.md"))
    repo.aios("search", "pool")
    repo.aios("correct", old, "The pool caps at 50 connections")
    assert [hit["text"] for hit in repo.json("search", "pool caps")] == ["The pool caps at 50 connections"]
    assert [x["text"] for x in repo.home.json("facts", "--scope", "main")] == ["The pool caps at 50 connections"]
    assert [(x["rule"], x["path"]) for x in repo.json("lint", code=1)] == [("duplicate", f"{PROJECTS}/app 2.md")]
    assert "app 2.md is a copy of app.md" in repo.aios("doctor", code=1).stdout


def test_each_tools_copy_is_known_and_ordinary_names_are_not(repo):
    marked = [
        "app (Dev's conflicted copy 2026-03-02).md",
        "app (Conflicted copy laptop 202603021014).md",
        "app.sync-conflict-20260302-101400-ABCDEFG.md",
    ]
    numbered = ["app 2.md", "app (1).md", "App copy.md", "app - Copy (2).md"]
    ordinary = ["app.md", "app-2.md", "app-admin.md", "app (conflict rules).md", "other 2.md"]
    shutil.copy(repo.note, repo.note.with_name("app-LAPTOP.md"))
    repo.note.with_name("app-admin.md").write_text("---\ntype: project\n---\n# app-admin\n")
    names = [*marked, *numbered, "app-LAPTOP.md", *ordinary]
    assert list(conflict_copies(open_vault(), PROJECTS, names)) == [*marked, *numbered, "app-LAPTOP.md"]
    assert list(conflict_copies(open_vault(), "AIOS/Wiki/main", names)) == marked


@pytest.mark.parametrize("name", ["My App.md", "Old/app.md"])
def test_a_renamed_note_is_told_of_even_after_a_new_one_is_made(repo, name):
    (repo.note.parent / name).parent.mkdir(exist_ok=True)
    repo.note.rename(repo.note.parent / name)
    assert f"Give {PROJECTS}/{name} that name again." in repo.session().notice
    repo.log("The pool caps at 20 connections")
    assert f"{name} is titled as the note of main/app" in repo.aios("doctor", code=None).stdout


@pytest.mark.parametrize(
    ("table", "said"),
    [
        (
            "project.app.digest",
            'for "app", which is no scope or project, so they are ignored. Write [project."main/app"]',
        ),
        ('project."main/ap".digest', '"main/ap"'),
        ("project.main.app.digest", "app.digest.excerpts"),
        ("digests", "digests.excerpts"),
    ],
)
def test_a_setting_that_does_nothing_is_named_at_the_next_start(repo, table, said):
    repo.home.configure('[project.main.hooks]\nclock = false\n[project."main/app".hooks]\nclock = false')
    assert "aios.toml" not in repo.session().notice
    repo.home.configure(f"[{table}]\nexcerpts = false")
    assert said in repo.session().notice


def test_cues_whose_columns_were_swapped_are_named(repo):
    fact = repo.log("The pool caps at 20 connections", "--cues", "pool size; db limit")
    (repo.home.vault / "AIOS/Maps/main/cues/Projects/app.tsv").write_text(f"pool size; db limit\t{fact}\n")
    assert "app.tsv, line 1, ends in an id" in repo.aios("doctor", code=None).stdout
