import pytest

from aios_hooks.background import ingest_runs
from aios_hooks.cli.options import file_text
from aios_hooks.errors import AiosError
from aios_hooks.gateway.caller import Caller
from aios_hooks.ingest.in_session import apply_plans, next_brief
from aios_hooks.vault.vault import open_vault


def token(name):
    brief = next_brief(open_vault(), Caller(), [open_vault().project("main", name)], again=False, retry=False)
    return brief.partition('"batch": "')[2][:8]


def send(text):
    return apply_plans(open_vault(), Caller(), open_vault().projects(), text, dry_run=False)


def plan(name, evidence):
    return f"batch: {token(name)}\noperations:\n  - op: append\n    text: {evidence}\n    evidence: {evidence}\n"


def test_several_plans_make_one_commit_and_a_retry_is_harmless(bench):
    for name in ("app", "web"):
        bench.queue(f"closing: The {name} needs a VPN.", project=f"main/{name}")
    plans = "---\n".join(plan(name, f"The {name} needs a VPN.") for name in ("app", "web"))
    assert send(plans).ok
    after = bench.snapshot()
    assert bench.home.git("log", "-1", "--format=%s") == "Ingest 2 digests"
    assert (send(plans).ok, bench.snapshot(), bench.texts()) == (True, after, ["The app needs a VPN."])


def test_a_plan_refused_three_times_is_set_aside(bench):
    bench.queue("closing: The app needs a VPN.")
    before, bad = bench.snapshot(), plan("app", "Nobody said this.")
    assert ["set aside" in send(bad).failures[0] for _ in range(3)] == [False, False, True]
    assert (token("app"), bench.snapshot()) == ("", before)


@pytest.mark.parametrize("text", ["Sorry.", "batch: ../x\noperations: []"])
def test_what_is_no_plan_for_a_brief_is_refused_and_told_at_the_next_start(bench, text):
    bench.queue("user: A task")
    with pytest.raises(AiosError, match="nothing was changed"):
        send(text)
    assert "was refused" in ingest_runs.failure_notice(open_vault(), open_vault().project("main", "app"))


def test_a_project_set_to_rules_gives_no_brief(bench):
    bench.home.configure('[project."main/app".ingest]\nengine = "rules"')
    bench.queue("user: A task")
    with pytest.raises(AiosError, match="keeps main/app from models"):
        token("app")


@pytest.mark.parametrize("save", [lambda x: x.replace("\n", "\r\n").encode("utf-8-sig"), lambda x: x.encode("utf-16")])
def test_a_plan_saved_on_windows_is_read(bench, save):
    bench.queue("closing: The app needs a VPN.")
    (file := bench.home.path / "plan.yaml").write_bytes(save(plan("app", "The app needs a VPN.")))
    assert send(file_text(str(file))).ok
    assert bench.texts() == ["The app needs a VPN."]
