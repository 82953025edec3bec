import pytest

from aios_hooks.clients.settings_file import load_settings
from aios_hooks.errors import AiosError


@pytest.mark.parametrize(("client", "blamed"), [("claude", True), ("gemini", False)])
def test_invalid_json_blames_comments_only_where_they_are_barred(client, blamed):
    with pytest.raises(AiosError, match="line 2") as refusal:
        load_settings('{\n"a": }', f".{client}/settings.json")
    assert ("Comments" in str(refusal.value)) == blamed
