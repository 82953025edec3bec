"""The body of a call. It may be typed as YAML, since a client asks its user about any heredoc that holds JSON."""

import json
import re

import yaml

from aios_hooks.errors import UsageError

_JSON_WORD = re.compile(r"true|false|null|-?(0|[1-9][0-9]{0,17})(\.[0-9]*[1-9])?")


def json_body(text: str) -> str:
    """JSON goes as it was typed. In YAML only numbers, true, false and null are more than text."""
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        pass
    else:
        return text

    try:
        if not any(isinstance(event, yaml.AliasEvent) for event in yaml.parse(text, yaml.SafeLoader)):
            value = _value_of(yaml.compose(text, yaml.SafeLoader))
            if isinstance(value, dict | list):
                return json.dumps(value, ensure_ascii=False)
    except (yaml.YAMLError, RecursionError):
        pass
    raise UsageError("The body must be JSON, or lines of `key: value` in YAML without aliases.")


def _value_of(node: yaml.Node | None) -> object:
    if isinstance(node, yaml.MappingNode):
        return {str(key.value): _value_of(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_value_of(each) for each in node.value]
    if not isinstance(node, yaml.ScalarNode):
        return None
    return json.loads(node.value) if not node.style and _JSON_WORD.fullmatch(node.value) else node.value
