"""Works out the advice on the rows in view, in small steps between keys."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.store import Project

if TYPE_CHECKING:  # the first frame is drawn without them
    from proposals_tui.model.advice.cited.citations import Cite
    from proposals_tui.model.advice.fixes import Mends
    from proposals_tui.model.safety.redaction import Fix
    from proposals_tui.store.advice.advisor import Advice

_MOST_WANTED = 150
_CONTEXT_LINES = 9
_UNKNOWN = (None, None)  # no advice, from no generation


class AdviceFeed:
    def __init__(self, project: Project, snapshot: Snapshot) -> None:
        self._project = project
        self._snapshot = snapshot
        self._generation = 0
        self._known: dict[Line, tuple[Advice, int]] = {}  # each with the generation that it is for
        self._wanted: dict[Line, None] = {}
        self._mends: dict[Line, Mends] = {}
        self._shown: tuple[Line, Fix] | None = None  # the proposal that was drawn last, and its mends then
        self._as_saved: set[bytes] = set()  # the proposals that the person has saved in the editor
        self.in_view: Line | None = None  # the record whose detail was drawn last

    def follow(self, snapshot: Snapshot) -> None:
        """Marks all advice as out of date, after a change to the shared files or to what they cite."""
        self._snapshot = snapshot
        self._mends = {}
        self._generation += 1

    def get(self, line: Line) -> "Advice | None":
        """Returns the advice that is known, even if it is out of date. Fresh advice is worked out later."""
        advice, generation = self._known.get(line, _UNKNOWN)
        if generation != self._generation:
            self._want(line)
        return advice

    def _want(self, line: Line) -> None:
        """Makes the record the next to get advice, and forgets the oldest wish if there are too many."""
        self._wanted.pop(line, None)
        self._wanted[line] = None
        if len(self._wanted) > _MOST_WANTED:
            oldest = next(iter(self._wanted))
            del self._wanted[oldest]

    def complete(self, line: Line) -> "Advice | None":
        """Returns the advice if it is up to date, and otherwise None."""
        advice = self.get(line)
        if line in self._wanted:
            return None
        return advice

    def excerpt(self, cite: "Cite") -> list[tuple[int, str]]:
        """Returns the cited line and a few lines around it, each with its number."""
        return self._project.advice.repository.excerpt(cite, _CONTEXT_LINES)

    def mends(self, line: Line) -> "Mends":
        """Returns the fixes that are on offer for the record, and notes that it is the one in view."""
        self.in_view = line
        return self._mends_of(line)

    def _mends_of(self, line: Line) -> "Mends":
        if line not in self._mends:
            self._mends[line] = self.fresh_mends(line)
        return self._mends[line]

    def fresh_mends(self, line: Line) -> "Mends":
        """Works the mends out anew. Those that `mends` has kept may be a step behind git."""
        from proposals_tui.model.advice.fixes import Mends  # the first frame goes without it

        if line.raw in self._as_saved:
            return Mends(line, is_pending=True)
        return self._project.advice.mends(self._snapshot, line)

    def leave_as_saved(self, line: Line) -> None:
        """Has the proposal keep the order and the triggers that the person chose. It is still redacted."""
        self._as_saved.add(line.raw)
        self.follow(self._snapshot)

    @property
    def has_begun(self) -> bool:
        """Tells whether any advice is known. The first frame is drawn before that, and shows no mends."""
        return bool(self._known)

    def as_stored(self, line: Line) -> Line:
        """Returns a pending proposal with its mends, and notes that the screen shows it so.

        Any other record comes back as it is.
        """
        if not (self.has_begun and self._snapshot.is_pending(line)):
            return line
        fix = self.mends(line).fix
        self._shown = line, fix
        return fix.applied_to(line) if fix else line

    def shown_fix(self, line: Line) -> "Fix | None":
        """Returns the mends with which this proposal is on the screen, or None if it is shown without."""
        if self._shown and self._shown[0] is line:
            return self._shown[1] or None
        return None

    def look_up(self, line: Line) -> None:
        """Finds out what the proposal's mends go by. It waits for git, so it belongs in a thread."""
        advisor = self._project.advice
        if not advisor.version:
            advisor.notice_changes()
        advisor.look_up([line], search=True)

    def advise_now(self, line: Line) -> None:
        """Works out the record's advice at once, ahead of the small steps."""
        self.follow(self._snapshot)
        for _ in self._project.advice.catch_up(self._snapshot):
            pass
        self._advise(self._snapshot, line)

    @property
    def has_work(self) -> bool:
        return bool(self._wanted)

    def steps(self) -> Iterator[bool]:
        """Works out the wanted advice in small steps, and ends early if the files change.

        Each step yields whether there is something new to draw.
        """
        generation = self._generation
        for is_news in self._work(self._snapshot):
            yield is_news
            if generation != self._generation:
                return

    def _work(self, snapshot: Snapshot) -> Iterator[bool]:
        for _ in self._project.advice.catch_up(snapshot):
            yield False
        while self._wanted:
            line, _ = self._wanted.popitem()
            earlier_advice, _ = self._known.get(line, _UNKNOWN)
            yield self._advise(snapshot, line) != earlier_advice

    def _advise(self, snapshot: Snapshot, line: Line) -> "Advice":
        fix = snapshot.is_pending(line) and self._mends_of(line).fix
        advice = self._project.advice.advise(snapshot, line, fix.applied_to(line) if fix else None)
        self._known[line] = advice, self._generation
        return advice
