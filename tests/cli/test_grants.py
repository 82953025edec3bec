import pytest

from aios_hooks import AiosError, Memory
from aios_hooks.gateway.caller import Caller
from aios_hooks.service.grants import revoke
from aios_hooks.vault.vault import open_vault
from tests.mcp_clients import give, snapshot


def test_grant_sets_the_rights_and_revoke_restores_the_file(repo, home):
    table = home.vault / "AIOS/Systems/clients.tsv"
    original = table.read_bytes()
    home.aios("grant", "Desk", "main/app", "--rights", "append,read,create")
    give("desk", "main/app", "append")
    home.aios("grant", "desk", "main")
    assert [(x["target"], x["rights"]) for x in home.json("grants")] == [("main/app", ["append"]), ("main", ["read"])]
    assert Memory("desk").projects()[1] == {"project": "main/app", "rights": ["read", "append"]}
    assert "can still read" in home.aios("revoke", "desk", "main/app").stderr
    give("desk", "main/app")
    home.aios("revoke", "desk", "main")
    assert table.read_bytes() == original
    assert home.git("status", "--porcelain") == ""


def test_a_mistaken_grant_or_revoke_changes_nothing(repo, home):
    give("desk", "main")
    before = snapshot(home)
    for client, target, rights, said in [
        ("desk", "main", "write", "--rights takes"),
        ("desk", "main", "", "--rights takes"),
        ("desk", "absent", "read", "no scope"),
        ("desk", "", "read", "Name what"),
        ("desk", "app", "read", "main/app"),
        ("desk", "main/absent", "read", "no project"),
        ("cli", "main", "read", "another name"),
        ("a\tb", "main", "read", "letters"),
    ]:
        with pytest.raises(AiosError, match=said):
            give(client, target, rights)
    with pytest.raises(AiosError, match="It has grants on main"):
        revoke(open_vault(), Caller(), "desk", "main/app")
    assert snapshot(home) == before


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_table_typed_by_hand_gives_only_what_it_clearly_says(repo, home, encoding):
    rows = ["client\ttarget\trights", "# desk\tmain\tcorrect", "Desk   Main/App   Read, Append, admin", "desk\tmain\t-"]
    (home.vault / "AIOS/Systems/clients.tsv").write_text("\r\n".join(rows), encoding=encoding)
    assert Memory("desk").projects() == [{"project": "main/app", "rights": ["read", "append"]}]
    assert "line 3: 'admin' is not a right" in home.aios("grants").stderr
