"""The links and headings of a note, as Obsidian reads them."""

import re
from collections.abc import Callable
from typing import NamedTuple
from urllib.parse import unquote

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

from aios_hooks.formats.link_targets import folded, split_wikilink

_WIKILINK = re.compile(r"\[\[((?:(?!\[\[)[^\n]){1,1000}?)\]\]")
_MATH = re.compile(r"\$\$[^$]{1,5000}\$\$|\$(?!\s)[^$\n`]{1,500}(?<!\s)\$(?!\d)")
_PROPERTY_LINK = re.compile(r"""(["'])\[\[([^\[\]\n]+)\]\]\1""")
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|//")
_BLOCK_ID = re.compile(r"(?:^|[\s\]])\^([A-Za-z0-9-]+)[ \t]*$", re.MULTILINE)
_LINE_END = re.compile(r"\r\n?|\n")
_PIECE = 20_000
Rule = Callable[[StateInline, bool], bool]


class Link(NamedTuple):
    target: str
    fragment: str  # a heading, or ^ and a block's id
    line: int
    is_wikilink: bool = True


def links_in(text: str, header_end: int) -> list[Link]:
    """Not those in code, maths or HTML, nor those that lead out of the vault."""
    if not _may_link(text):
        return []
    lines = _LINE_END.split(text)
    links = [
        Link(*split_wikilink(match[2]), number)
        for number, line in enumerate(lines[:header_end], 1)
        for match in _PROPERTY_LINK.finditer(line)
    ]
    for block in _blocks(lines[header_end:]):
        if block.type == "inline" and block.map:
            line = header_end + block.map[0] + 1
            for piece in _pieces(block.content):
                if _may_link(piece):
                    links += _inline_links(piece, line)
                line += piece.count("\n")
    return links


def fragments_in(text: str, header_end: int) -> set[str]:
    """What a link can name inside the note, each as `fragment_key` gives it."""
    lines = _LINE_END.split(text)[header_end:]
    blocks = _blocks(lines)
    headings = {fragment_key(blocks[at + 1].content) for at, x in enumerate(blocks) if x.type == "heading_open"}
    return headings | {f"^{name.lower()}" for name in _BLOCK_ID.findall("\n".join(lines))}


def fragment_key(fragment: str) -> str:
    """Case and punctuation do not count in a heading."""
    return fragment.lower() if fragment.startswith("^") else "".join(filter(str.isalnum, folded(fragment)))


def _may_link(text: str) -> bool:
    return "[[" in text or "](" in text


def _blocks(lines: list[str]) -> list[Token]:
    tokens: list[Token] = []
    _PARSER.block.parse("\n".join(lines), _PARSER, {}, tokens)
    return tokens


def _pieces(paragraph: str) -> list[str]:
    """The inline parser takes quadratic time on one huge paragraph, so it gets that in parts."""
    pieces, start = [], 0
    while len(paragraph) - start > _PIECE:
        cuts = (paragraph.rfind(mark, start, start + _PIECE) + len(mark) for mark in ("\n", "]] ", " "))
        end = next((cut for cut in cuts if cut > start + _PIECE // 2), start + _PIECE)
        pieces.append(paragraph[start:end])
        start = end
    return [*pieces, paragraph[start:]]


def _inline_links(text: str, first_line: int) -> list[Link]:
    links = []
    for token in _PARSER.inline.parse(text, _PARSER, {}, []):
        if "at" not in token.meta:
            continue
        line = first_line + text.count("\n", 0, token.meta["at"])
        if token.type == "wikilink":
            links.append(Link(*split_wikilink(token.content), line))
        elif (address := str(token.attrs.get("href") or token.attrs.get("src") or "")) and not _EXTERNAL.match(address):
            target, _, fragment = unquote(address).partition("#")
            links.append(Link(target.strip(), fragment.strip(), line, is_wikilink=False))
    return links


def _wikilink(state: StateInline, silent: bool) -> bool:
    embed = state.src[state.pos] == "!"
    if not (match := _WIKILINK.match(state.src, state.pos + embed, state.posMax)) or match[1][0] == "[":
        return False
    if not silent:
        token = state.push("wikilink", "", 0)
        token.content, token.meta["at"] = match[1], state.pos
    state.pos = match.end()
    return True


def _math(state: StateInline, _silent: bool) -> bool:
    if match := _MATH.match(state.src, state.pos, state.posMax):
        state.pos = match.end()
    return bool(match)


def _with_place(rule: Rule) -> Rule:
    """markdown-it keeps no position for inline tokens."""

    def placed(state: StateInline, silent: bool) -> bool:
        start, before = state.pos, len(state.tokens)
        if matched := rule(state, silent):
            for token in state.tokens[before:]:
                if token.type in ("link_open", "image"):
                    token.meta.setdefault("at", start)
        return matched

    return placed


def _parser() -> MarkdownIt:
    # A link definition would swallow a footnote such as `[^1]: [[Source]]`.
    parser = MarkdownIt("commonmark").disable(["reference", "emphasis", "entity", "newline"])
    parser.inline.ruler.before("link", "wikilink", _wikilink)
    parser.inline.ruler.before("link", "math", _math)
    parser.inline.ruler.at("link", _with_place(rules_inline.link))
    parser.inline.ruler.at("image", _with_place(rules_inline.image))
    return parser


_PARSER = _parser()
