"""Two people record one fact. An undo takes back only that person's recording, whenever each of them syncs."""

import pytest

from aios_hooks.gateway.caller import Caller
from aios_hooks.gateway.store.undo import undo

POOL, FACT = "The pool caps at 20.", "Deploys need the VPN."


@pytest.fixture
def play(one, two):
    """Runs steps such as `1log 2sync`, lets both clones catch up, and returns the facts that they agree on."""
    two.git("config", "user.email", "two@example.com")

    def play(steps):
        for step in f"{steps} 1sync 2sync 1sync".split():
            clone = {"1": one, "2": two}[step[0]]
            if step[1:] == "log":
                clone.log(FACT)
            elif step[1:] == "correct":
                clone.correct(one.pool, "The pool caps at 40.")
            elif step[1:] == "undo":
                undo(clone.vault, Caller())
            else:
                clone.sync()
        assert one.facts() == two.facts()
        return one.facts()

    return play


@pytest.mark.parametrize(
    "steps",
    [
        "1log 2log 1sync 2sync 1sync 1undo",
        "1log 2log 1sync 2sync 1undo",
        "1log 1sync 2sync 2log 2sync 1undo",
        "1log 1sync 2log 2sync 2undo",
    ],
)
def test_the_others_recording_stays(play, steps):
    assert play(steps) == [FACT, POOL]


@pytest.mark.parametrize("steps", ["1log 1sync 1log 2sync 1undo", "1log 2log 1sync 2sync 1undo 1sync 2sync 2undo"])
def test_it_goes_once_nobody_stands_by_it(play, steps):
    assert play(steps) == [POOL]


def test_a_correction_that_both_made_stays(play, one):
    assert play("1correct 2correct 1sync 2sync 1undo") == ["The pool caps at 40."]
    assert one.facts("superseded") == [POOL]
