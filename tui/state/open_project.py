"""A project that is open on the screen: the latest reading of its files, and what came of each write."""

import time
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from proposals_tui.model.codes import SkipCode, State
from proposals_tui.model.files import layout
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import Role
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import short_lived
from proposals_tui.model.records.text import counted, listed
from proposals_tui.model.result import Result, Skipped
from proposals_tui.store import Project, StoreError
from proposals_tui.store.disk.private_file import signature_of
from proposals_tui.tui.state.advice_feed import AdviceFeed
from proposals_tui.tui.state.attention import Attention
from proposals_tui.tui.state.replies import Message, Request, refusal
from proposals_tui.tui.state.review_list import Review, Update

if TYPE_CHECKING:
    from proposals_tui.store.host.wave_watch import Ending

_BETWEEN_WORKTREE_CHECKS_SECONDS = 0.45  # every second poll


class Health(NamedTuple):
    problems: int
    stranded: int = 0
    unsure: int = 0  # of the stranded, those that may have been decided
    in_worktrees: int = 0  # pending where a session keeps its own queue
    notes: int = 0  # in Claude's memory, and not yet imported
    in_own_queue: int = 0  # pending in the user's own store, seen from a project


class Gaps(NamedTuple):
    """What keeps accepted lessons from connected agents."""

    unreached: Sequence[Line] = ()  # they have no trigger, and find no room at the start
    short_lived: int = 0  # learnings that have expired or will, though nothing renews them here
    outdated: Sequence[str] = ()  # the agents whose hooks lack newer events
    behind: Sequence[str] = ()  # the files whose exported block is behind the store
    active: int = 0  # learnings in all


class News(NamedTuple):
    """What has changed on disk."""

    message: Message | None = None
    update: Update | None = None  # to the review list, if a shared file has changed
    notification: str = ""  # for the desktop, if a wave has ended with proposals pending


class OpenProject:
    def __init__(self, project: Project, *, demo: bool = False) -> None:
        self.project, self.demo = project, demo
        self._finished: list[str] = []
        project.files.tell_finished(self._finished.append)
        try:
            project.files.settle()
            self.greeting = self.with_finished(Message())
        except StoreError as error:
            self.greeting = refusal(str(error))
        self.snapshot = project.read()
        self._waves = project.watch_waves()
        self.run, self.refused = self._waves.run, project.refused()
        self.worktree_signatures: object = None  # changes when there may be more or less elsewhere
        self._checked_worktrees_at = 0.0
        self._announced: Message | None = None
        self._arrivals: list[Line] = []
        self.main_checkout = project.worktrees.main
        self.health = Health(len(unusable(self.snapshot, [Role.QUEUE])))  # the rest is examined later
        self.gaps = Gaps()
        self.review = Review()
        self.advice = AdviceFeed(project, self.snapshot)
        self.attention = Attention()

    def poll(self, shown: Message | None = None) -> News | None:
        """Reads the files again, and returns what has changed, or None if nothing has.

        `shown` is the message on the screen. If it announces arrivals, later ones add to its count.
        """
        before = self.run, self.refused, self.worktree_signatures
        ending = self._waves.poll()
        self.run, self.refused = self._waves.run, self.project.refused()
        if time.monotonic() - self._checked_worktrees_at > _BETWEEN_WORKTREE_CHECKS_SECONDS:
            own_queue = signature_of(self.project.files.mine.watched(layout.QUEUE))
            self.worktree_signatures = [*self.project.worktrees.signatures(), own_queue]
            self._checked_worktrees_at = time.monotonic()
        update = self._follow(ours=False)
        news = News(update=update)
        if update:
            news = News(self._announcement(update, shown), update)
        if ending:
            return self._with_ending(news, ending)
        if update or before != (self.run, self.refused, self.worktree_signatures):
            return news
        return None

    def _with_ending(self, news: News, ending: "Ending") -> News:
        """Returns the news with the sentence that a wave has ended."""
        pending = len(self.snapshot.pending)
        sentence = ending.sentence(pending)
        if pending:
            news = news._replace(notification=sentence)
        if ending.wave and pending != self.review.pending_by_wave[f"W{ending.wave}"]:
            sentence += " in all"  # the wave's own tab has another count
        if news.update and news.update.under_cursor:
            return news  # that warning guards the next key
        return news._replace(message=Message(f"{sentence}.", "accent" if pending else "muted"))

    def _announcement(self, update: Update, shown: Message | None) -> Message | None:
        """Returns the message on proposals that have changed, arrived or left."""
        if update.under_cursor:
            return Message(update.under_cursor, "warn")
        if update.arrived:
            if shown is not self._announced:
                self._arrivals = []
            self._arrivals = [*filter(self.snapshot.is_pending, self._arrivals), *update.arrived]
            waves = ", ".join(dict.fromkeys(line.wave for line in self._arrivals))
            self._announced = Message(f"{counted(len(self._arrivals), 'new proposal')} in {waves}.", "accent")
            return self._announced
        if update.left:
            return Message(f"{counted(update.left, 'proposal')} left the queue from elsewhere.", "warn")
        return None

    def with_finished(self, message: Message) -> Message:
        """Returns the message, after the news of any interrupted commit that has since been finished."""
        if not self._finished:
            return message
        text = " ".join([*self._finished, message.text]).strip()
        self._finished.clear()
        return Message(text, "bad" if message.is_refusal else "warn")

    def _follow(self, *, ours: bool) -> Update | None:
        """Reads the shared files, and returns what that does to the review list, if any has changed."""
        snapshot = self.project.read()
        if snapshot is self.snapshot:
            return None
        earlier = self.snapshot.learnings.lines
        if snapshot.learnings.lines[: len(earlier)] != earlier:  # an accept only appends, and mends nothing
            self.attention.follow(snapshot)
        self.snapshot = snapshot
        self.advice.follow(snapshot)
        return self.review.follow(snapshot, ours=ours)

    def write(self, request: Request) -> Message:
        """Commits the request at once, so that the screen never shows what the disk lacks."""
        return self.conclude(request, attempt(request))

    def conclude(self, request: Request, result: Result) -> Message:
        """Catches up with what a request has written, and returns what came of it."""
        if result.dry_run and result.done:
            return Message("Stopped. Nothing was changed.")
        if not result.done:
            return self._nothing_done(result)
        self._follow(ours=True)
        more = request.then(result)
        if len(result.messages) == 1:
            said = result.messages[0]
        else:
            said = request.said.format(counted(len(result.done), request.noun))
        sentences = [said, more, *result.notes, _left_out(result.skipped, self.snapshot.pending_by_id)]
        tone = "good" if result.ok and not result.notes else "warn"
        return Message(" ".join(filter(None, sentences)), tone, next(iter(result.rules), ""))

    def _nothing_done(self, result: Result) -> Message:
        """Returns why a request changed nothing."""
        if result.ok:
            left_out = _left_out(result.skipped, self.snapshot.pending_by_id)
            return Message(left_out or " ".join(result.notes) or "Nothing to do.")
        self._follow(ours=False)
        self.review.changed_unseen()  # the refusal tells it
        return refusal(_left_out(result.skipped, self.snapshot.pending_by_id))

    def reread_kept(self, _result: object = None) -> None:
        """Reads from the journal which warnings were kept, since keeping one changes no other file."""
        self.attention.keep(self.project.changes.kept_warnings(), self.snapshot)

    def examine(self, snapshot: Snapshot) -> Health:
        """Counts the problems, the stranded proposals and the new notes. It may run in a thread."""
        stranded = self.project.intake.stranded(snapshot)
        health = Health(
            problems=len(self.project.repairs.check(snapshot)),
            stranded=len(stranded.lines),
            unsure=sum(line.id in stranded.unsure for line in stranded.lines),
            in_worktrees=len(stranded.kept),
            in_own_queue=0 if snapshot.is_mine else len(self.project.mine.read().pending),
        )
        if self.main_checkout or snapshot.is_mine:
            return health
        from proposals_tui.store.importing.distilled import count_new_notes  # the first frame goes without it

        return health._replace(notes=count_new_notes(self.project.files, snapshot))

    def find_gaps(self) -> Gaps:
        """Returns what keeps the stored learnings from agents, going by what the advice last saw."""
        delivery = self.project.advice.delivery
        stored = self.snapshot.learnings.records
        return Gaps(
            delivery.unreached(self.snapshot),
            len(short_lived(stored, time.time(), delivery.readers.lifetime_days)),
            delivery.outdated,
            [file.name for file in self.project.exporting().behind()],
            sum(not line.has_expired(time.time()) for line in stored),
        )

    def summary(self) -> str:
        """Returns the line that is printed on quitting: what was decided, and how many are pending."""
        counts = Counter(own.change.action.decides for own in self.project.changes.own_changes())
        states = (State.ACCEPTED, State.MERGED, State.DISCARDED)
        decided = [f"{counts[state]} {state}" for state in states if counts[state]]
        where = "the demo (now deleted)" if self.demo else self.project.root
        pending = len(self.project.read().pending)
        return f"{', '.join(decided) or 'Nothing decided'}; {pending} pending in {where}"


def attempt(request: Request, *, dry_run: bool = False) -> Result:
    """Runs the request, and returns an error of the store as a result that was stopped."""
    try:
        return request.run(dry_run=dry_run)
    except StoreError as error:
        return Result(skipped=[Skipped("", SkipCode.STOPPED, str(error))])


def _left_out(skipped: list[Skipped], pending: Mapping[str, Line]) -> str:
    """Returns a sentence on the records that a request passed over. A few are named, and more are counted."""
    if len(skipped) <= 1:
        return "".join(skip.message for skip in skipped)
    for skip in skipped:
        if not skip.id:  # the whole request was stopped
            return skip.message
    which = listed(f"{pending[skip.id].label} ({skip.code})" for skip in skipped if skip.id in pending)
    if len(skipped) > 3 or not which:
        counts = Counter(skip.code for skip in skipped)
        which = ", ".join(f"{count:,} {code}" for code, count in counts.items())
    return f"{len(skipped):,} left as they were: {which}."
