"""Which of a text's words it denies, and which it affirms. It reads English, clause by clause."""

import re

from aios_hooks.words.wording import NOT, wording

_CLAUSE_END = re.compile(r"[,;:.!?]\s|[(—]|\b(?:but|because|so)\b")
_ANSWER = re.compile(r"^no\b(?=[,.!]| (?:I|we|you|it|that|let['’]?s)\b)", re.IGNORECASE)  # it denies nothing


class Stance:
    """A text's words by whether they follow a negation in their clause. `targets` are the first that do."""

    def __init__(self, text: str) -> None:
        self.affirmed: set[str] = set()
        denials = []
        for clause in _CLAUSE_END.split(_ANSWER.sub("", text)):
            terms = wording(clause).terms
            negation = terms.index(NOT) if NOT in terms else len(terms)
            self.affirmed.update(terms[:negation])
            denials.append(terms[negation + 1 :])
        # In "don't use floats, use cents", what is denied is not "use".
        denials = [tuple(term for term in denial if term not in self.affirmed) for denial in denials]
        self.denied = {term for denial in denials for term in denial}
        self.targets = {denial[0] for denial in denials if denial}
