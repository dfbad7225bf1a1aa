"""Whether a guard stops a call."""

from __future__ import annotations

from proposals_tui.model.delivery.globs import Glob
from proposals_tui.model.records.guards import RUN, Guard

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.model.delivery.shell.syntax import Command


class Call:
    """What one call of a tool would do: the commands that it runs, and the changes that it makes.

    A change is a file from the project's root, and the texts before and after.
    """

    def __init__(
        self, commands: Sequence[Command] = (), changes: Sequence[tuple[str, str, str]] = ()
    ) -> None:
        self._commands = commands
        self._changes = changes

    def sets_off(self, guard: Guard) -> bool:
        if guard.kind == RUN:
            return any(_runs(command, guard) for command in self._commands)
        glob = Glob(guard.target)
        return any(
            glob.matches(file) and (not guard.rest or after.count(guard.rest) > before.count(guard.rest))
            for file, before, after in self._changes
        )

    def stopped_by(self, lessons: Iterable[Lesson]) -> list[Lesson]:
        """Returns those of the lessons that have a guard against this call."""
        return [lesson for lesson in lessons if any(self.sets_off(Guard(one)) for one in lesson.guards)]


def clues_of(guard: Guard) -> tuple[str, str]:
    """Returns two texts that every call has which sets off this guard. Either may be empty."""
    if guard.kind != RUN:
        return guard.rest, Glob(guard.target).fixed_text
    parts = sorted((part for word in guard.words for part in word.split("*")), key=len, reverse=True)
    program = max(guard.target.removeprefix("./").split("*"), key=len)
    return (parts[0], program) if parts else (program, "")


def _runs(command: Command, guard: Guard) -> bool:
    """Says whether the command is the guard's program, from whatever folder, with all of its words."""
    if not command.words:
        return False
    program = guard.target.removeprefix("./")
    names = command.words[0].split("/")[-1 - program.count("/") :]
    if not _fits(program, "/".join(names)):
        return False
    return all(any(_fits(word, argument) for argument in command.words[1:]) for word in guard.words)


def _fits(pattern: str, word: str) -> bool:
    """Says whether the word is the pattern, in which only `*` is special."""
    if "*" not in pattern:
        return pattern == word
    first, *middle, last = pattern.split("*")
    if not word.startswith(first):
        return False
    rest = word.removeprefix(first)
    for part in middle:
        _, found, rest = rest.partition(part) if part else ("", "*", rest)
        if not found:
            return False
    return rest.endswith(last)
