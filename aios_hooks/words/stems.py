"""English stems, by Porter's rules of 1980, so that `retries` and `retried` are one term."""

_IRREGULAR_FORMS = """
    began:begin begun:begin bought:buy broke:break broken:break brought:bring built:build caught:catch children:child
    chose:choose chosen:choose drawn:draw drew:draw driven:drive drove:drive fell:fall felt:feel flew:fly forgot:forget
    forgotten:forget found:find froze:freeze frozen:freeze gave:give given:give gone:go grew:grow grown:grow heard:hear
    held:hold hid:hide hidden:hide hung:hang indices:index kept:keep knew:know known:know lost:lose made:make meant:mean
    met:meet paid:pay ran:run rebuilt:rebuild rewritten:rewrite rewrote:rewrite said:say saw:see seen:see sent:send
    shown:show slept:sleep sold:sell spent:spend spoke:speak taken:take taught:teach thought:think threw:throw
    thrown:throw told:tell took:take went:go won:win written:write wrote:write"""
_DERIVED = {
    "ational": "ate", "ization": "ize", "isation": "ize", "iveness": "ive", "fulness": "ful", "ousness": "ous",
    "tional": "tion", "biliti": "ble", "entli": "ent", "ousli": "ous", "ation": "ate", "alism": "al", "aliti": "al",
    "iviti": "ive", "enci": "ence", "anci": "ance", "izer": "ize", "alli": "al", "ator": "ate", "logi": "log",
    "bli": "ble", "eli": "e",
}  # fmt: skip
_REDUCED = {"icate": "ic", "ative": "", "alize": "al", "iciti": "ic", "ical": "ic", "ness": "", "ful": ""}
_DROPPED = (
    "ement", "ance", "ence", "able", "ible", "ment", "ant", "ent", "ism", "ate", "iti", "ous", "ive", "ize", "ise",
    "ion", "al", "er", "ic", "ou",
)  # fmt: skip
_REPLACED = ((tuple(_DERIVED), _DERIVED), (tuple(_REDUCED), _REDUCED))
_IRREGULAR = {form: base for form, _, base in (pair.partition(":") for pair in _IRREGULAR_FORMS.split())}
_SHAPES = bytes(ord("v" if chr(code) in "aeiou" else "y" if chr(code) == "y" else "c") for code in range(256))


def stem(word: str) -> str:
    """The stem of a word in lower case. One that is not plain English letters comes back as it is."""
    if not (2 < len(word) < 30 and word.isascii() and word.isalpha()):
        return word
    word = _uninflected(_IRREGULAR.get(word, word))
    if word[-1] == "y" and "v" in _shape(word[:-1]):
        word = word[:-1] + "i"
    for endings, replacements in _REPLACED:
        if (ending := _ending(word, endings)) and _syllables(word[: -len(ending)]):
            word = word[: -len(ending)] + replacements[ending]
    if ending := _ending(word, _DROPPED):
        rest = word[: -len(ending)]
        if _syllables(rest) > 1 and (ending != "ion" or rest[-1] in "st"):
            word = rest
    if word[-1] == "e" and (_syllables(word[:-1]) > 1 or (_syllables(word[:-1]) and not _is_short(word[:-1]))):
        word = word[:-1]
    return word[:-1] if word.endswith("ll") and _syllables(word) > 1 else word


def _uninflected(word: str) -> str:
    if word.endswith(("sses", "ies")):
        word = word[:-2]
    elif word[-1] == "s" and word[-2] != "s":
        word = word[:-1]
    if word.endswith("eed"):
        return word[:-1] if _syllables(word[:-3]) else word
    ending = "" if word == "embed" else _ending(word, ("ing", "ed"))
    if not ending or "v" not in _shape(rest := word[: -len(ending)]):
        return word
    if rest.endswith(("at", "bl", "iz")) or (_syllables(rest) == 1 and _is_short(rest)):
        return rest + "e"
    return rest[:-1] if len(rest) > 3 and rest[-1] == rest[-2] and rest[-1] not in "aeioulsz" else rest


def _ending(word: str, endings: tuple[str, ...]) -> str:
    return next(ending for ending in endings if word.endswith(ending)) if word.endswith(endings) else ""


def _shape(word: str) -> str:
    """The word with `v` for each vowel and `c` for each consonant."""
    return word.encode().translate(_SHAPES).decode().replace("cy", "cv").replace("y", "c")


def _syllables(word: str) -> int:
    return _shape(word).count("vc")


def _is_short(word: str) -> bool:
    return _shape(word).endswith("cvc") and word[-1] not in "wxy"
