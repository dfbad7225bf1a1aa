"""What a guard says: `run PROGRAM WORDS` or `write PATTERN TEXT`.

The hook imports this, so it imports little.
"""

from proposals_tui.model.records.series import series

RUN = "run"
WRITE = "write"
_OPERATOR_SIGNS = "|&;<>()"
_QUOTES = ("'", '"', "`")


class Guard:
    """One guard in its parts. Any text gives one, and `fault` says whether it can stop anything."""

    def __init__(self, source: str) -> None:
        self.source = source
        # The target is a program or a pattern, and the rest is its words or its text.
        self.kind, self.target, self.rest = [*source.strip().split(maxsplit=2), "", "", ""][:3]

    @property
    def words(self) -> list[str]:
        """Returns what must be among the arguments of a `run` guard's program."""
        return self.rest.split()

    @property
    def fault(self) -> str:
        """Returns what is wrong with it, as the end of a sentence that begins with the guard, or nothing."""
        if self.source.splitlines() not in ([], [self.source]):
            return "must be on one line"
        if self.kind == RUN:
            return self._fault_of_run()
        if self.kind == WRITE:
            return self._fault_of_write()
        return "must begin with run or write, as in “run git stash” or “write uv.lock”"

    def _fault_of_run(self) -> str:
        words = [self.target, *self.words]
        if not self.target:
            return "needs a program, as in “run git stash”"
        if not "".join(words).strip("*"):
            return "would stop every command: name a program or a word"
        if self.target.startswith("-") or "=" in self.target:
            return f"must name the program first, and {self.target} is none"
        for word in words:
            if not word.strip(_OPERATOR_SIGNS) or word.endswith(";"):
                return f"can name only one program and its arguments, so leave out the {word[-1]}"
            if word.startswith(_QUOTES) or word.endswith(_QUOTES):
                return "must give its words without quotes"
        return ""

    def _fault_of_write(self) -> str:
        if not self.target.strip("./"):
            return "needs a file or a pattern, as in “write uv.lock”"
        if self.target.startswith(("!", "~", *_QUOTES)) or ".." in self.target.split("/"):
            return "needs a pattern within the project, without quotes or “!”"
        if "," in self.target.partition("{")[2]:
            return "has {a,b}, which .gitignore lacks: give a guard for each"
        if not (self.target.strip("*/") or self.rest):
            return "would stop every change: name a file or a text"
        return ""

    @property
    def action(self) -> str:
        """Returns what it stops, as in "runs `git stash`"."""
        if self.kind == RUN:
            return f"runs `{' '.join([self.target, *self.words])}`"
        if self.rest:
            return f"adds `{self.rest}` to {self.target}"
        return f"changes {self.target}"


def usable(guards: list[str]) -> list[str]:
    """Returns the guards without a fault. A stored record may have others, which stop nothing."""
    return [guard for guard in guards if not Guard(guard).fault]


def before_it(guards: list[str]) -> str:
    """Returns a clause such as "before it runs `git stash`", which names every one of these guards."""
    return "before it " + series([Guard(guard).action for guard in guards], "or")
