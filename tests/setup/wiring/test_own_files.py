"""Setting up and removing AIOS loses nothing that is the user's."""

import pytest

from aios_hooks.repo.origin import normal_origin
from aios_hooks.setup.empty_folders import remove_empty_parents


def test_wiring_leaves_the_pointer_of_a_repo_that_it_links_to(home, repo, wire):
    pointer, other = repo.path / "CLAUDE.local.md", home.repo("other")
    before = pointer.read_text()
    (other.path / "CLAUDE.local.md").symlink_to(pointer)
    wire(other)
    assert "project other" in (other.path / ".claude/rules/aios.local.md").read_text()
    other.aios("unwire", ".")
    assert pointer.read_text() == before


def test_a_pointer_is_never_written_through_a_link(home):
    repo, profile = home.repo(), home.path / ".profile"
    profile.write_text("umask 022\n")
    repo.write("AGENTS.md", "Be brief.\n")
    (repo.path / ".claude/rules").mkdir(parents=True)
    (repo.path / ".claude/rules/aios.local.md").symlink_to(profile)
    assert "is a link" in repo.aios("wire", ".", code=1).stderr
    assert profile.read_text() == "umask 022\n"


def test_each_hook_that_was_written_over_ours_is_kept(home):
    hooks = home.vault / ".git/hooks"
    scripts = [f"#!/bin/sh\necho {number}\n" for number in range(3)]
    for script in scripts:
        (hooks / "pre-commit").write_text(script)
        home.aios("init")
    assert set(scripts) <= {path.read_text() for path in hooks.iterdir()}
    assert (hooks / "pre-commit.before-aios").read_text() == scripts[-1]


def test_uninstall_keeps_the_file_of_keys(home):
    config = home.path / ".config/aios"
    (config / "job.env").write_text("NAME=value\n")
    assert f"Kept your own {config}/job.env" in home.aios("uninstall").stdout
    assert [path.name for path in config.iterdir()] == ["job.env"]


def test_uninstall_removes_a_linked_folder_but_not_what_it_leads_to(home):
    config, dotfiles = home.path / ".config/aios", home.path / "dotfiles"
    config.rename(dotfiles)
    config.symlink_to(dotfiles)
    home.aios("uninstall")
    assert not config.is_symlink()
    assert (dotfiles / "vault").is_file()


def test_empty_folders_are_cleared_only_below_home(bare_home, tmp_path):
    for folder in (tmp_path / "disk/state", bare_home.path / "one/two"):
        folder.mkdir(parents=True)
        remove_empty_parents(folder / "gone")
    assert (tmp_path / "disk/state").is_dir()
    assert not (bare_home.path / "one").exists()


@pytest.mark.parametrize(
    ("url", "origin"),
    [
        ("https://me:word@Example.com:8443/me/App.git/", "example.com/me/app"),
        ("git@example.com:me/app.git", "example.com/me/app"),
        ("HTTPS://me:word@example.com/me/app", "example.com/me/app"),
        ("https://me:word@example.com", "example.com/"),
        ("https://me:word@example.com/", "example.com/"),
        ("https://me:word@[2001:db8::1]:8443/app", "[2001:db8::1]/app"),
        ("persistent-https://me:word@example.com/app", "example.com/app"),
        ("file:///nowhere/App", "/nowhere/App"),
        ("../App", "/nowhere/App"),
        ("", ""),
    ],
)
def test_an_origin_never_holds_a_password(url, origin):
    assert normal_origin(url, "/nowhere/clone") == origin
