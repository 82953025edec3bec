"""One vault, several people."""

import pytest

from tests.scratch import Home

SHARING = "All of you can read everything"


def person(tmp_path, name, address=None):
    home = Home(tmp_path / (address or name))
    home.git("config", "--global", "user.name", name, cwd=home.path)
    home.git("config", "--global", "user.email", address or f"{name.lower()}@example.com", cwd=home.path)
    return home


def work(home, word):
    """Leaves a profile, a preference, a conversation and a project fact, each with `word` in it."""
    repo = home.repo()
    repo.git("remote", "add", "origin", "https://example.com/team/app.git")
    repo.aios("wire", ".")
    repo.aios("profile", "identity", "-", stdin=f"A {word} breeder.")
    repo.log(f"Greet with a {word} pun.", "--to", "preferences")
    repo.log(f"The mascot of {word}s is {word[::-1]}.")
    repo.session().turn(f"Please feed the {word} today.")
    return repo


@pytest.fixture
def remote(tmp_path):
    return tmp_path / "remote.git"


@pytest.fixture
def first(tmp_path, remote):
    home = person(tmp_path, "First")
    home.git("init", "-q", "--bare", remote, cwd=home.path)
    home.aios("init")
    repo = work(home, "heron")
    assert SHARING not in home.aios("sync", "--remote", remote).stdout
    return repo


def clone(home, remote):
    home.git("clone", "-q", remote, home.vault, cwd=home.path)
    home.aios("init")


@pytest.mark.parametrize("joins_by", ["clone", "merge"])
def test_each_is_given_only_their_own_and_facts_name_who_said_them(first, remote, tmp_path, joins_by):
    home = person(tmp_path, "Second")
    clone(home, remote) if joins_by == "clone" else home.aios("init")
    second = work(home, "otter")
    for repo in (second, first):
        assert SHARING in repo.aios("sync", "--remote", remote).stdout
        assert SHARING not in repo.aios("sync").stdout
    for repo, own, other, name in ((first, "heron", "otter", "Second"), (second, "otter", "heron", "First")):
        context = repo.session().context
        for private in ("A {} breeder", "a {} pun", "feed the {}"):
            assert private.format(own) in context
            assert private.format(other) not in context
        assert context.count("Who the user is") <= 1
        [named] = [line for line in context.split("\n") if ", from " in line]
        assert other in named and f"from {name}" in named
        assert [hit.get("said_by") for hit in repo.json("search", f"{other} {other[::-1]}")] == [name]
    second.aios("ingest")
    assert [path.name.count("~") for path in second.digests()] == [0]
    assert "feed the otter" in second.session().context
    second.aios("lint")


def test_one_person_with_two_addresses_can_say_so(first, remote, tmp_path):
    home = person(tmp_path, "First", "first@work.example")
    clone(home, remote)
    again = work(home, "otter")
    home.aios("sync", "--same-as", "nobody@example.com", code=2)
    assert SHARING not in home.aios("sync", "--same-as", "First@example.com").stdout
    assert SHARING not in first.aios("sync").stdout
    for repo in (first, again):
        context = repo.session().context
        assert all(f"{word} {end}" in context for word in ("heron", "otter") for end in ("breeder", "pun", "today"))
        assert ", from " not in context


def test_the_owner_stays_the_owner_through_a_new_address_and_a_broken_table(first, remote, tmp_path):
    first.home.git("config", "--global", "user.email", "new@example.com")
    first.aios("init")
    assert not (first.home.vault / "AIOS/Systems/people.tsv").exists()
    second = person(tmp_path, "Second")
    clone(second, remote)
    second.aios("sync")
    first.aios("sync")
    assert "heron breeder" in first.session().context
    second.git("pull", "-q")
    (second.vault / "AIOS/Systems/people.tsv").write_text("name\taddress\tperson\n")
    second.git("commit", "-qam", "Reorder the columns", "--no-verify")
    second.git("push", "-q")
    assert "people.tsv cannot be used" in first.aios("sync", code=1).stderr
