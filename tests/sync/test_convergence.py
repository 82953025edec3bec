"""Three clones work and sync in a random order."""

import os
import random
from collections import Counter

import pytest

from aios_hooks.errors import AiosError
from aios_hooks.formats.digest import parse_turns

# Read at import: fixtures replace the environment. Set it for a longer search.
SEEDS = range(int(os.environ.get("AIOS_TEST_SEEDS", "2")))


@pytest.mark.parametrize("seed", SEEDS)
def test_three_clones_converge_with_no_fact_lost_or_doubled(one, two, clone, seed):
    dice, clones = random.Random(seed), [one, two, clone("three")]
    stated, retired, forgotten, turns = {"The pool caps at 20."}, set(), set(), []
    for step in range(36):
        here = dice.choice(clones)
        action = dice.choice(["log", "log", "correct", "correct", "forget", "say", "ingest", "sync", "sync"])
        # The oldest few, so that clones often pick the same one.
        standing = [fact for fact in here.everything() if fact.status == "current"][:2]
        if action == "log":
            number = dice.randrange(6)
            text = f"Service {number} has a queue of its own."
            try:
                here.log(text, kind=("fact", "gotcha", "rule")[number % 3])
            except AiosError:
                assert text in retired
            stated.add(text)
        elif action == "correct" and standing:
            fact, text = dice.choice(standing), f"The limit became {step}."
            here.correct(fact.id, text)
            stated.add(text)
            retired.add(fact.text)
        elif action == "forget" and standing:
            fact = dice.choice(standing)
            here.forget(fact.id)
            retired.add(fact.text)
            forgotten.add(fact.text)
        elif action == "say":
            text = f"{dice.randbytes(4).hex()} depends on {dice.randbytes(4).hex()}."
            turns.append(here.say(f"Remember: {text}", dice.choice("ab")))
            stated.add(text)
        elif action == "ingest":
            here.ingest()
        elif action == "sync":
            here.sync()
    for here in clones:
        here.sync()
    clones[-1].ingest()
    for here in reversed(clones):
        here.sync()

    assert len({here.git("rev-parse", "HEAD") for here in clones}) == 1
    for here in clones:
        here.assert_whole()
    everything = one.everything()
    assert sorted(fact.text.lower() for fact in everything) == sorted(map(str.lower, stated))
    assert {fact.text for fact in everything if fact.retired} == retired
    assert set(one.facts("retracted")) == forgotten
    assert all("replaces" in fact.attrs for fact in everything if fact.status == "proposed")
    gone = {fact.id for fact in everything if fact.status == "retracted"}
    assert not [fact for fact in everything if fact.status == "current" and fact.attrs.get("replaces") in gone]
    archived = Counter(
        x.id for path in one.path.glob("AIOS/Archive/main/digests/**/*.md") for x in parse_turns(path.read_text())
    )
    assert archived == Counter(turns)
    assert not list(one.path.glob("AIOS/Queue/**/*.md"))
