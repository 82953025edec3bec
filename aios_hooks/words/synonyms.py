"""Words that mean the same. Words that are merely related bring as many wrong matches as right ones."""

_GROUPS = (
    "must should shall", "use using", "need require", "before prior", "each every", "begin start", "remove delete",
    "cap limit max maximum", "db database", "prod production", "repo repository", "config configuration",
    "folder directory dir", "via through", "because since",
)  # fmt: skip

# Each word's group. The first word of a group stands for all of them.
SYNONYMS = {word: group.split() for group in _GROUPS for word in group.split()}
