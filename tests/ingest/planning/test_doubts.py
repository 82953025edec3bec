import pytest

from aios_hooks.formats.digest import Turn
from aios_hooks.ingest.planning.doubts import unsupported
from aios_hooks.ingest.planning.evidence import find_evidence
from aios_hooks.ingest.queue.batch import Entry


@pytest.mark.parametrize(
    ("said", "text", "opposed"),
    [
        ("Don't use floats for tax, use integer cents.", "Use integer cents for tax, never floats.", False),
        ("Use spaces in YAML, not tabs.", "Do not use tabs in YAML.", False),
        ("Don't use floats for tax, use cents.", "Use cents for tax.", False),
        ("no we use cents for tax", "Use cents for tax.", False),
        ("Don't use floats for tax.", "Use floats for tax.", True),
        ("Don't use floats for tax, use integers.", "Use floats for tax, never integers.", True),
        ("Don't use the old Redis for sessions.", "Use Redis for sessions.", True),
    ],
)
def test_a_reworded_prohibition_is_told_from_its_opposite(said, text, opposed):
    evidence = find_evidence([Entry("user", said, Turn("t", "", "", []), "session")], said)
    doubt = unsupported(text, evidence, [])
    assert doubt == ("its evidence seems to say the opposite" if opposed else "")
