from hypothesis import given, settings
from hypothesis import strategies as st

from aios_hooks.recall.show.narrowing import bearing_on, entries_of, places_of
from aios_hooks.vault.facts import parse_note

LINES = ["- Typed.", "Prose.", "  more", "", "<!--", "-->", "```", "## Proposed", "## Gotchas", "recorded", "recorded"]


@settings(max_examples=500)
@given(st.lists(st.sampled_from(LINES), max_size=10))
def test_a_fact_reads_the_same_in_a_narrowed_note(lines):
    text = "".join(
        f"- Fact {n}. <!-- 2026-03-02 user --> ^fact{n}\n" if line == "recorded" else f"{line}\n"
        for n, line in enumerate(lines)
    )
    whole = parse_note(text, "").facts
    for key in {fact.id for fact in whole} | {f"fact{n}" for n in range(len(lines))}:
        entries = entries_of(text)
        narrowed = "".join(entry for _, entry in bearing_on(entries, places_of(entries, {key})))
        read = parse_note(narrowed, "").facts
        assert [x.bullet() for x in read if x.id == key] == [x.bullet() for x in whole if x.id == key]
