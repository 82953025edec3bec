"""A program's arguments, sorted into flags and operands in the usual way."""


class Options:
    """`valued` lists the options that take a value, such as "-m --message".

    With `leading`, options end at the first operand, as they do for a program that runs another.
    """

    __slots__ = ("dashes", "flags", "operands")

    def __init__(self, args: list[str], valued: str = "", leading: bool = False) -> None:
        self.flags: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.dashes: int | None = None  # how many operands came before `--`
        takes_value = valued.split()
        rest = iter(args)
        for arg in rest:
            if arg == "--":
                self.dashes = len(self.operands)
                self.operands += rest
            elif arg.startswith("--") or arg in takes_value:
                name, equals, value = arg.partition("=")
                self.flags.setdefault(name, []).append(next(rest, "") if name in takes_value and not equals else value)
            elif arg.startswith("-") and arg != "-":
                for index in range(1, len(arg)):
                    values = self.flags.setdefault("-" + arg[index], [])
                    if "-" + arg[index] in takes_value:
                        values.append(arg[index + 1 :] or next(rest, ""))
                        break
            else:
                self.operands.append(arg)
                if leading:
                    self.operands += rest

    def has(self, names: str) -> bool:
        return any(name in self.flags for name in names.split())

    def values(self, names: str) -> list[str]:
        return [value for name in names.split() for value in self.flags.get(name, ())]

    def value(self, names: str) -> str:
        return (self.values(names) or [""])[-1]
