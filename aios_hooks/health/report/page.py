"""Putting a page together. The vault's text enters it only as JSON, which the script sets as text."""

import base64
import hashlib
import html
import json
from importlib import resources
from typing import Any

_SCRIPTS = ("elements.js", "charts.js", "graph.js", "facts.js", "week.js", "overview.js")


def render(content: dict[str, Any]) -> str:
    style, script = _asset("page.css"), '"use strict";\n' + "\n".join(map(_asset, _SCRIPTS))
    policy = (
        f"default-src 'none'; script-src {_hash(script)}; style-src {_hash(style)}; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    # With no `<`, nothing in the data can close its element or open a comment.
    data = json.dumps(content, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    return _asset("page.html").format(
        policy=policy, scope=html.escape(content["scope"]), date=content["date"], style=style, data=data, script=script
    )


def _asset(name: str) -> str:
    return resources.files(__package__).joinpath(name).read_text("utf-8")


def _hash(text: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()}'"
