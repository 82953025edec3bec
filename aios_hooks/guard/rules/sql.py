"""Finding the statement in a piece of SQL that would destroy data."""

_HOLDS_DATA = ("TABLE", "DATABASE", "SCHEMA", "KEYSPACE", "TABLESPACE", "OWNED", "COLUMN", "PARTITION", "MEASUREMENT")
_HOLDS_NONE = ("CONSTRAINT", "INDEX", "KEY", "DEFAULT", "NOT", "FOREIGN", "PRIMARY", "CHECK", "IDENTITY", "EXPRESSION")


def destructive_statement(sql: str) -> str | None:
    """The first words of the first such statement. Comments, strings and work that is rolled back do not count."""
    statements = _statements(sql)
    made: set[str] = set()
    for index, words in enumerate(statements):
        if words[0] == "CREATE" and "TABLE" in words[:3] and "EXISTS" not in words[:7]:
            made.add(words[words.index("TABLE") + 1 :][0] if words[-1] != "TABLE" else "")
        elif _destroys(words) and words[-1] not in made and not _is_rolled_back(statements, index):
            return " ".join(words[:6])
    return None


def is_test_database(name: str) -> bool:
    """Named as Rails, Django and Ecto name the database that each test run fills anew."""
    return name.lower().startswith("test_") or name.lower().endswith("_test")


def _is_rolled_back(statements: list[list[str]], index: int) -> bool:
    marks = ("BEGIN", "START", "COMMIT", "END", "ROLLBACK")
    before = [words[0] for words in statements[max(0, index - 100) : index] if words[0] in marks]
    after = [words[0] for words in statements[index : index + 100] if words[0] in marks]
    return before[-1:] in (["BEGIN"], ["START"]) and after[:1] == ["ROLLBACK"]


def _destroys(words: list[str]) -> bool:
    if words[0] == "EXPLAIN":
        words = [word for word in words[1:] if word not in ("ANALYZE", "(", ")")] if "ANALYZE" in words else []
    if words[:1] == ["WITH"]:
        # A statement starts only beside a parenthesis: `FOR UPDATE` and `DO UPDATE` are clauses.
        starts = (i for i, word in enumerate(words) if word in ("DELETE", "UPDATE") and words[i - 1] in ("(", ")"))
        words = words[next(starts, 0) :]
    verb, rest = "".join(words[:1]), words[1:]
    if not rest:
        return False
    if verb == "DROP":
        return rest[0] in _HOLDS_DATA and not (rest[0] == "DATABASE" and is_test_database(rest[-1]))
    if verb == "ALTER" and "TABLE" in rest[:1]:
        return any(word == "DROP" and "".join(rest[i + 1 : i + 2]) not in _HOLDS_NONE for i, word in enumerate(rest))
    if verb == "MATCH":
        return "DELETE" in rest and "WHERE" not in rest and "{" not in rest
    if verb in ("DELETE", "UPDATE"):
        condition = rest[rest.index("WHERE") + 1 :] if "WHERE" in rest else ["TRUE"]
        return "LIMIT" not in rest and condition in (["TRUE"], ["1"], ["1", "=", "1"])
    return verb == "TRUNCATE"


def _statements(sql: str) -> list[list[str]]:
    statements: list[list[str]] = [[]]
    at = 0
    while at < len(sql):
        character, end = sql[at], at + 1
        closer = {"--": "\n", "/*": "*/"}.get(sql[at : at + 2]) or (character if character in "'\"`" else "")
        if character in "\\." and not statements[-1]:
            closer = "\n"  # a line for the client itself, such as \c or .mode
        if closer:
            found = sql.find(closer, at + 1)
            end = found + len(closer) if found >= 0 else len(sql)
            statements[-1] += ["…"] if closer in ("'", '"', "`") else []
        elif character == ";":
            statements.append([])
        elif character.isalnum() or character == "_":
            while end < len(sql) and (sql[end].isalnum() or sql[end] in "_."):
                end += 1
            statements[-1].append(sql[at:end].upper())
        elif not character.isspace():
            statements[-1].append(character)
        at = end
    return [words for words in statements if words]
