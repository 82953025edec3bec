"""A .env file: `NAME=value` lines. Nothing in a value is expanded."""

import re

_LINE = re.compile(r"""\s*(?:export\s+)?([A-Za-z_]\w*)\s*=\s*(?:"([^"]*)"|'([^']*)'|(.*?))(?:\s+#.*|\s*)""")


def parse_dotenv(text: str) -> dict[str, str]:
    matches = filter(None, map(_LINE.fullmatch, text.splitlines()))
    return {match[1]: match[2] or match[3] or match[4] or "" for match in matches}
