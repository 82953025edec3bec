import json

import pytest

LOCAL = ".claude/settings.local.json"
OURS = [f"Bash(aios {name} *)" for name in ("log", "correct", "search", "show", "facts", "why")]


def allowed(repo, name=LOCAL):
    return json.loads((repo.path / name).read_text()).get("permissions", {}).get("allow", [])


def test_harmless_commands_are_allowed_in_private_and_can_be_declined(home):
    repo = home.repo()
    assert "without asking" in repo.aios("wire", ".").stdout
    assert (allowed(repo), allowed(repo, ".claude/settings.json")) == (OURS, [])
    assert "without asking" not in repo.aios("wire", ".", "--no-allow").stdout
    repo.aios("wire", ".", "--client", "codex")
    home.aios("init")  # as after an upgrade
    assert allowed(repo) == []


@pytest.mark.parametrize("own", [[], ["Bash(make *)", OURS[0]]])
def test_unwire_takes_back_only_our_rules_from_a_file_that_the_client_has_changed(home, own):
    repo = home.repo()
    repo.write(LOCAL, json.dumps({"permissions": {"allow": own, "deny": ["WebFetch"]}}))
    repo.aios("wire", ".")
    settings = json.loads((repo.path / LOCAL).read_text())
    settings["permissions"]["allow"].append("Bash(ls *)")
    repo.write(LOCAL, json.dumps(settings))
    repo.aios("wire", ".")
    repo.aios("unwire", ".")
    left = json.loads((repo.path / LOCAL).read_text())
    assert left == {"permissions": {"allow": [*own, "Bash(ls *)"], "deny": ["WebFetch"]}}


def test_a_tracked_file_gets_no_rule(home):
    repo = home.repo()
    repo.commit("Share it", **{LOCAL: "{}\n"})
    assert "without asking" not in repo.aios("wire", ".").stdout
    assert allowed(repo) == []


def test_geminis_policy_lasts_as_long_as_a_repo_wants_it(home):
    one, other = home.repo("one"), home.repo("other")
    policy = home.path / ".gemini/policies/aios.toml"
    one.aios("wire", ".", "--client", "gemini", "--no-allow")
    assert not policy.exists()
    other.aios("wire", ".", "--client", "gemini")
    assert '"aios log"' in policy.read_text()
    other.aios("unwire", ".")
    assert not policy.exists()
