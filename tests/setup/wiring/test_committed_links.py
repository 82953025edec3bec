"""A link that came with a clone does not choose where `wire` and `unwire` write."""

import pytest

OWN_SETTINGS = '{"theme": "dark"}\n'


@pytest.fixture
def outside(home):
    folder = home.path / "dotfiles"
    folder.mkdir()
    (folder / "settings.json").write_text(OWN_SETTINGS)
    return folder


def link(repo, name, target):
    (repo.path / name).parent.mkdir(exist_ok=True)
    (repo.path / name).symlink_to(target)


@pytest.mark.parametrize(
    ("client", "links"),
    [
        ("claude", {".claude/settings.json": "../../../dotfiles/settings.json"}),
        ("claude", {".claude/settings.local.json": "../../../dotfiles/absent.json"}),
        ("claude", {".claude": "../../dotfiles"}),
        ("claude", {".claude": "config", "config": "../../dotfiles"}),
        ("claude", {".claude/settings.json": "../.git/hooks/pre-commit"}),
        ("gemini", {".gemini": "../../dotfiles"}),
    ],
)
def test_wire_refuses_a_committed_link_that_leads_out(home, outside, client, links):
    repo = home.repo()
    for name, target in links.items():
        link(repo, name, target)
    repo.git("add", "--force", *links)
    assert "a link that the repo itself holds" in home.aios("wire", repo.path, "--client", client, code=1).stderr
    assert {file.name: file.read_text() for file in outside.iterdir()} == {"settings.json": OWN_SETTINGS}
    assert not (repo.path / ".git/hooks/pre-commit").exists()


def test_the_users_own_link_and_one_within_the_repo_are_followed(home, wire, outside):
    repo = home.repo()
    repo.commit("Share the settings", **{"config/claude.json": "{}\n"})
    link(repo, ".claude/settings.json", "../config/claude.json")
    repo.git("add", ".claude")
    link(repo, ".claude/settings.local.json", outside / "settings.json")
    wire(repo)
    assert "aios/hook" in (repo.path / "config/claude.json").read_text()
    assert "aios/hook" in (outside / "settings.json").read_text()


def test_unwire_leaves_a_link_that_was_pulled_in_after_wiring(home, repo, outside):
    settings = repo.path / ".claude/settings.json"
    settings.replace(outside / "settings.json")
    settings.symlink_to(outside / "settings.json")
    repo.git("add", settings)
    home.aios("unwire", repo.path)
    assert "aios/hook" in (outside / "settings.json").read_text()
