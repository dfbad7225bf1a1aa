"""Our hook in one agent as a reader: it gives lessons whole, when one of their triggers occurs."""

import posixpath
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from copy import copy
from functools import cached_property, partial
from itertools import filterfalse
from types import MappingProxyType
from typing import NamedTuple, Self
from weakref import WeakKeyDictionary

from proposals_tui.model.delivery import choosing
from proposals_tui.model.delivery.as_lesson import as_lesson, has_trigger, why_unfit, why_withheld
from proposals_tui.model.delivery.choosing import Choice
from proposals_tui.model.delivery.globs import Glob
from proposals_tui.model.delivery.guarding import Call
from proposals_tui.model.delivery.host.selection import Pick, Tier
from proposals_tui.model.delivery.lesson import Circumstances, Lesson, best_first
from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.delivery.readers.reader import Given, Prospect, Reader, Task
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.guards import before_it
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.series import series
from proposals_tui.model.records.text import counted
from proposals_tui.model.records.triggers import folders_holding

# The lessons that one agent can get, best first, each with its line.
Offer = dict[Lesson, Line]
_MOST_NAMED = 3  # of a learning's files, and of its cues
_FILES_TRIED = 5  # of those in a folder, or of those that a glob matches
# Most lines outlast a stock, which is replaced at each decision.
_lesson_of = per_line(as_lesson)


class _Start(NamedTuple):
    """The stored learnings that have no trigger: those that fit the start, and the rest."""

    given: list[Line]
    waiting: list[Line]


class ConnectedAgent(Reader):
    places = MappingProxyType(
        {Tier.CUES: choosing.MOST_FOR_CUES, Tier.FILES: choosing.MOST_FOR_FILES, Tier.GENERAL: None}
    )
    follows_globs = True
    briefs_at_start = True
    counts_deliveries = True
    tends_the_store = False

    def __init__(self, name: str, title: str, *, loads_rules: bool = False) -> None:
        self.name = name
        self.title = title
        self.loads_rules = loads_rules
        # Set these before the first question.
        self.find_can_stop: Callable[[], bool] = lambda: True
        self.find_circumstances: Callable[[], Circumstances] = Circumstances
        self.find_users_own: Callable[[], Offer] = dict
        self.find_ignored: choosing.FindIgnored | None = None
        self.find_doubts: Callable[[Collection[Lesson]], Mapping[Lesson, str]] = lambda _: {}
        self.files: Collection[str] = ()  # the project's, which show what else comes up where a glob matches
        self._offers: WeakKeyDictionary[Stock, Offer] = WeakKeyDictionary()
        self._starts: WeakKeyDictionary[Stock, _Start] = WeakKeyDictionary()

    @cached_property
    def can_stop(self) -> bool:
        """Tells whether it runs our hook before a tool, which an older connection does not."""
        return self.find_can_stop()

    @cached_property
    def circumstances(self) -> Circumstances:
        """Returns the renames and disputes that bear on the lessons. Warnings need none of them."""
        return self.find_circumstances()

    @cached_property
    def users_own(self) -> Offer:
        """Returns the user's own lessons, which share each reply with the project's."""
        return self.find_users_own()

    def beside(self, users_own: Offer) -> Self:
        """Returns this reader as it would be if the user's own lessons were these."""
        reader = copy(self)
        reader.users_own, reader._starts = users_own, WeakKeyDictionary()
        return reader

    def text(self, line: Line) -> str | None:
        return f"- {as_lesson(line).text}"

    def gives_insight(self, line: Line) -> bool:
        return bool(line.insight)

    def gives(self, stock: Stock, task: Task, added: Line | None = None) -> Given:
        offer = self._offer(stock)
        if added:
            offer = self._offer_with(stock, Prospect(added))
        offer = self.users_own | offer
        if not (task.files or task.prompt):
            choice = _safely(choosing.at_start, offer)
        else:
            files = [*map(posixpath.normpath, task.files), *task.named_files]
            choice = _safely(
                partial(choosing.for_text, text=task.prompt, files=files, find_ignored=self.find_ignored),
                offer,
            )
        cued = choosing.cued_by(choice.given, task.prompt)
        texts = self._as_given(choice.given)
        picks = [Pick(offer[lesson], texts[lesson], _tier(lesson, cued)) for lesson in choice.given]
        return Given(picks, len(choice.waiting))

    def stops(self, stock: Stock, call: Call, added: Line | None = None) -> Given:
        """Returns the learnings whose guards would stop this call. `added` counts as stored."""
        lines = [line for line in stock.learnings if not (added and line.id in (added.id, added.replaces))]
        guarded = {self._lesson(line): line for line in [*lines, added] if line and line.guards}
        guarded = self.users_own | {one: guarded[one] for one in best_first(guarded, stock.now)}
        stopping = [one for one in call.stopped_by(guarded) if not why_withheld(guarded[one], stock.now)]
        return Given(
            [Pick(guarded[one], text, Tier.GUARDS) for one, text in self._as_given(stopping).items()]
        )

    def _as_given(self, lessons: Collection[Lesson]) -> dict[Lesson, str]:
        doubts = self.find_doubts(lessons)
        return {lesson: lesson.with_doubt(doubts.get(lesson, "")).as_given for lesson in lessons}

    def reach(self, stock: Stock, prospect: Prospect) -> Reach:
        line = prospect.line
        if why := why_withheld(line, stock.now):
            return Reach(
                ReachStatus.NEVER, f"{self.title} never gets it: {why}.", [], in_short=f"never, since {why}"
            )
        if why := self.objection(line):
            return self._rarely(why)
        lesson = self._lesson(line)
        if choosing.size_of(lesson) > choosing.ROOM_LATER:
            return self._rarely("it is too long")
        if lesson.is_tied:
            return self._by_triggers(lesson, prospect.missing_paths)
        return self._at_start(stock, prospect)

    def _by_triggers(self, lesson: Lesson, missing_paths: Sequence[str]) -> Reach:
        places = [self._as_named(path) for path in _present(lesson.paths, missing_paths)]
        places += [glob for glob in lesson.globs if not glob.startswith("!")]
        moments = []
        if places:
            moments.append(f"on opening {_any_of(places)}")
        if lesson.cues:
            moments.append(f"when you mention {_any_of([f'“{cue}”' for cue in lesson.cues])}")
        if lesson.guards and self.can_stop:
            moments.append("when a guard stops it" if moments else before_it(list(lesson.guards)))
        if lesson.guards and not moments:
            return self._rarely(f"its guards need `proposals-tui connect {self.name}` to be run again")
        if not moments:
            return self._rarely("the project has none of its files")._replace(status=ReachStatus.FILES)
        status = ReachStatus.FILES if places else ReachStatus.BY_TASK
        return self._gets_it(status, ", or ".join(moments))

    def _as_named(self, path: str) -> str:
        """Returns the path as a sentence names it: a folder ends in a slash."""
        if path == ".":
            return "any file"
        if path not in self.files and path in self._folders:
            return f"{path}/"
        return path

    @cached_property
    def _folders(self) -> set[str]:
        return folders_holding(self.files)

    def _at_start(self, stock: Stock, prospect: Prospect) -> Reach:
        before = self._start(stock).given
        after = before
        if not stock.holds(prospect.line):
            offer = self._offer_with(stock, prospect, among=before)
            after = [
                offer[lesson] for lesson in choosing.at_start(self.users_own | offer).given if lesson in offer
            ]
        if all(line.raw != prospect.line.raw for line in after):
            return self._rarely("it has no files or cues, and others fill the start")
        displaced = [line for line in before if line not in after and line is not prospect.in_place_of]
        return self._gets_it(ReachStatus.GENERAL, "at the start")._replace(displaces=displaced)

    def _gets_it(self, status: ReachStatus, when: str) -> Reach:
        return Reach(status, f"{self.title} gets it {when}.", [], in_short=f"whole, {when}")

    def _rarely(self, why: str) -> Reach:
        message = f"{self.title} gets it only by searching: {why}."
        return Reach(
            ReachStatus.BY_TASK, message, [], is_rare=True, in_short=f"only by searching, since {why}"
        )

    def details(self, stock: Stock, prospect: Prospect) -> str:
        sentences = [self._unmatched(prospect.line), self._competition(stock, prospect)]
        return " ".join(filter(None, sentences))

    def _unmatched(self, line: Line) -> str:
        """Returns a sentence on the record's globs that match none of the project's files, if it has any."""
        patterns = [pattern for pattern in line.globs if not Glob(pattern).excludes]
        unmatched = [pattern for pattern in patterns if not any(map(Glob(pattern).matches, self.files))]
        if not (unmatched and self.files):
            return ""
        return f"No file matches {_any_of(unmatched)} yet."

    def _competition(self, stock: Stock, prospect: Prospect) -> str:
        """Returns a sentence on the other lessons that are due on the same files and cues, if any are."""
        if not prospect.line.triggers:
            return ""
        lesson = self._lesson(prospect.line)
        files = self._files_to_try(lesson)
        # Ranking the whole store again for each proposal would be slow, so only the likely rivals are ranked.
        stored = self._offer(stock)
        near = choosing.about_files(stored, files) + choosing.cued_by(stored, "\n".join(lesson.cues))
        offer = self._offer_with(stock, prospect, among=[stored[one] for one in near])
        this = next((one for one, line in offer.items() if line is prospect.line), None)
        if not this:
            return ""
        lessons = list(offer)
        choices = [choosing.for_files(lessons, [file]) for file in files]
        choices += [choosing.for_text(lessons, cue) for cue in this.cues]
        rivals = {lesson for choice in choices for lesson in choice.given + choice.waiting} - {this}
        if not rivals:
            return ""
        verb = "competes" if len(rivals) == 1 else "compete"
        sentence = f"{counted(len(rivals), 'other')} {verb} there"
        if any(this in choice.waiting for choice in choices):
            return f"{sentence}, so it may have to wait its turn."
        return f"{sentence}."

    def _files_to_try(self, lesson: Lesson) -> list[str]:
        """Returns the lesson's paths, and a few of the project's files for each of its folders and globs."""
        files = list(lesson.paths)
        for path in lesson.paths:
            if path not in self.files:
                inside = sorted(file for file in self.files if file.startswith(f"{path}/"))
                files += inside[:_FILES_TRIED]
        for pattern in lesson.globs:
            glob = Glob(pattern)
            if not glob.excludes:
                matching = sorted(filter(glob.matches, self.files))
                files += matching[:_FILES_TRIED] or [pattern]
        return files

    def objection(self, line: Line) -> str | None:
        if line.globs and as_lesson(line).only_excludes:
            return "its globs only exclude files, so nothing brings it"
        return super().objection(line)

    def is_tied(self, line: Line) -> bool:
        return has_trigger(line)

    def unreached(self, stock: Stock) -> list[Line]:
        return self._start(stock).waiting

    def losses(self, before: Stock, after: Stock) -> list[str]:
        had = {line.id for line in self._start(before).given}
        lost = [line for line in self.unreached(after) if line.id in had]
        return [
            f"{line.label} goes to no agent now: it has no files or cues, and no longer fits the start."
            for line in lost
        ]

    # The lessons that this agent can get.

    def _lesson(self, line: Line) -> Lesson:
        return self.circumstances.adjusted(_lesson_of(line))

    def _offer(self, stock: Stock) -> Offer:
        if stock not in self._offers:
            self._offers[stock] = self._ranked(stock, stock.learnings)
        return self._offers[stock]

    def _offer_with(self, stock: Stock, prospect: Prospect, among: Iterable[Line] | None = None) -> Offer:
        """Returns the offer once the prospect is stored. `among` narrows the stored lines that count."""
        if among is None:
            among = self._offer(stock).values()
        leaving = {prospect.line.id}
        if prospect.in_place_of:
            leaving.add(prospect.in_place_of.id)
        return self._ranked(stock, [*(line for line in among if line.id not in leaving), prospect.line])

    def _ranked(self, stock: Stock, lines: Iterable[Line]) -> Offer:
        usable = (line for line in lines if not (line.has_expired(stock.now) or self.objection(line)))
        offer = {self._lesson(line): line for line in usable}
        return {lesson: offer[lesson] for lesson in best_first(offer, stock.now)}

    def _start(self, stock: Stock) -> _Start:
        if stock not in self._starts:
            offer = self._ranked(stock, filterfalse(has_trigger, stock.learnings))
            both = _safely(choosing.at_start, self.users_own | offer)
            given = [offer[lesson] for lesson in both.given if lesson in offer]
            waiting = [offer[lesson] for lesson in both.waiting if lesson in offer]
            self._starts[stock] = _Start(given, waiting)
        return self._starts[stock]


def _safely(choose: Callable[[list[Lesson]], Choice], offer: Offer) -> Choice:
    """Returns the choice among the lessons that are fit to give. The slow scan sees only those chosen."""
    lessons = list(offer)
    while True:
        choice = choose(lessons)
        unfit = {lesson for lesson in choice.given if why_unfit(offer[lesson])}
        if not unfit:
            return choice
        lessons = [lesson for lesson in lessons if lesson not in unfit]


def _tier(lesson: Lesson, cued: Sequence[Lesson]) -> Tier:
    if lesson in cued:
        return Tier.CUES
    if lesson.is_tied:
        return Tier.FILES
    return Tier.GENERAL


def _present(paths: Sequence[str], missing_paths: Sequence[str]) -> list[str]:
    """Returns those of a lesson's paths that an agent can open."""
    missing = {path.strip().removeprefix("./").rstrip("/") for path in missing_paths}
    return [path for path in paths if path not in missing]


def _any_of(names: Sequence[str]) -> str:
    """Returns "a, b or c", and counts those that are too many to name."""
    named = list(names[:_MOST_NAMED])
    if len(names) > _MOST_NAMED:
        named.append(f"{len(names) - _MOST_NAMED} more")
    return series(named, "or")
