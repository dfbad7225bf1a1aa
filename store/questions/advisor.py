"""Warnings, reach, citations and related records, for the proposals and learnings of one project."""

import time
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.cited.mentions import mentions
from proposals_tui.model.advice.cited.names import code_names
from proposals_tui.model.advice.delivery.reach import Pool, Reach, ReachStatus, despite_missing
from proposals_tui.model.advice.delivery.selection import Pick, Tier
from proposals_tui.model.advice.failures import contained
from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.advice.opinion import Opinion
from proposals_tui.model.advice.repeats.instructed import Instructed, PassageIndex, PassageMatch
from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.advice.repeats.related import NOISE, Related, RelatedIndex, Source, shortlist
from proposals_tui.model.advice.warnings import warnings_for
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.clock import DAY
from proposals_tui.model.records.host_forms import as_learning
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.status import EXPIRING_DAYS
from proposals_tui.store.agents.connecting import connected
from proposals_tui.store.agents.deliveries import Deliveries
from proposals_tui.store.agents.lessons import Lessons
from proposals_tui.store.host.instructions import Instructions
from proposals_tui.store.host.presence import has_host
from proposals_tui.store.host.rules import RuleFolder
from proposals_tui.store.host.run import UNKNOWN_SESSION
from proposals_tui.store.questions.opinions import Opinions
from proposals_tui.store.repository.repository import Repository
from proposals_tui.store.repository.views import View

_POOL_LASTS_SECONDS = 600
NOBODY_READS = "Nobody reads these yet: `proposals-tui connect` sets up your agent."


class Advice(NamedTuple):
    warnings: list[Caution]
    related: list[Related]  # the best few, and whichever a warning names
    reach: Reach
    cites: Sequence[Cite]
    missing_paths: Sequence[str]
    nowhere: Sequence[str]  # the names that it uses and no tracked file has
    passages: Sequence[PassageMatch]  # the closest of the instruction files, best first
    view: Caution | None  # an agent's current opinion. One that doubts is among the warnings too

    @property
    def opinion(self) -> Opinion | None:
        return self.view.opinion if self.view else None


class Selection(NamedTuple):
    picks: list[Pick]
    added: Line | None  # the learning that a proposal would become


class _Indexes(NamedTuple):
    snapshot: Snapshot | None
    passages: tuple[Passage, ...]
    records: RelatedIndex
    instructions: PassageIndex


class Advisor:
    """Answers from what it last saw of the instruction files and the repository.

    `prepare` looks again, and does all at once. A screen, which must not wait, calls `notice_changes` and
    `cites` from a thread, and `catch_up` between keys.
    """

    def __init__(self, root: Path) -> None:
        self._repository = Repository(root)
        self._rule_folder, self._instructions = RuleFolder(root), Instructions(root)
        self.rules = self._rule_folder.read()
        self.passages: tuple[Passage, ...] = ()
        self.opinions = Opinions(root, self._repository)
        self.shown_lines = self._repository.shown_lines
        self._indexes = _Indexes(None, (), RelatedIndex(), PassageIndex())
        self._lessons: tuple[object, Lessons] | None = None
        self._root, self._deliveries = root, Deliveries(root)
        self.has_host, self.connected = has_host(root), connected(root)
        self._counts: dict[str, tuple[int, float]] = {}
        self._lately_delivered: set[str] = set()
        self.version = 0  # rises when advice may change though the shared files have not
        self.excerpt, self.rule_view = self._repository.excerpt, self._repository.rule_view
        self.known_cites, self.complete_path = self._repository.known, self._repository.complete
        self.list_paths = self._repository.prepare

    # Keeping up to date.

    def notice_changes(self) -> None:
        """To all that advice rests on, other than the shared files."""
        has_changed = self._repository.refresh()
        rules, passages = self._rule_folder.read(), self._instructions.read(self._repository.files())
        has_changed |= self.opinions.refresh(passages, have_files_changed=has_changed)
        self._counts = self._deliveries.counts()
        lately = {id_ for id_, (_, at) in self._counts.items() if time.time() - at < EXPIRING_DAYS * DAY}
        readers = has_host(self._root), connected(self._root), lately
        has_changed |= readers != (self.has_host, self.connected, self._lately_delivered)
        self.has_host, self.connected, self._lately_delivered = readers
        if has_changed or rules is not self.rules or passages is not self.passages:
            self.rules, self.passages = rules, passages
            self.version += 1

    def catch_up(self, snapshot: Snapshot) -> Iterator[None]:
        """Index the records and the passages. Yields between small steps, so that a caller can pause."""
        indexed, indexed_passages, records, instructions = self._indexes
        now, passages = time.time(), self.passages
        if snapshot is not indexed or now >= records.valid_until:
            earlier, records = records, RelatedIndex()
            yield from records.build(snapshot, now, earlier)
        if passages is not indexed_passages:
            instructions = PassageIndex()
            yield from instructions.build(passages)
        self._indexes = _Indexes(snapshot, passages, records, instructions)

    def prepare(self, snapshot: Snapshot, lines: Iterable[Line], *, search: bool = False) -> None:
        """All that advice on these records needs. Their warnings need no `search` for names."""
        self.notice_changes()
        for _ in self.catch_up(snapshot):
            pass
        self.look_up(lines, search=search)

    def look_up(self, lines: Iterable[Line], *, search: bool) -> None:
        """Ask git, in a few runs, what all these records cite, and with `search` where their names are."""
        self._repository.cites(lines, search=search)

    def needs_look_up(self, line: Line, *, search: bool) -> bool:
        is_current = self._repository.is_current(line, search=search)
        return not is_current and bool(mentions(line) or (search and code_names(line)))

    # Questions that may run git.

    def cites(self, line: Line) -> list[Cite]:
        return self._repository.cites([line], search=True)[line]

    def view(self, cite: Cite, line: Line) -> View:
        return self._repository.view(cite, line.created)

    def has_path(self, path: str) -> bool:
        files = self._repository.files()
        return path in files or any(file.startswith(f"{path}/") for file in files)

    def mends(self, snapshot: Snapshot, line: Line) -> Mends:
        """From what has been looked up."""
        cites, missing = self._repository.known(line) or [], self._repository.missing(line)
        is_pending, opinion = snapshot.is_pending(line), self.opinion(snapshot, line)
        return Mends(line, cites, missing, is_pending=is_pending, is_cut=self.is_cut, opinion=opinion)

    # Questions that never wait.

    @property
    def is_cut(self) -> bool:
        """False where only connected agents read the store, since they get each lesson whole."""
        return self.has_host or not self.connected

    @property
    def is_unread(self) -> bool:
        return not (self.has_host or self.connected)

    def delivered(self, line: Line) -> tuple[int, float | None]:
        """How often, and when last."""
        return self._counts.get(line.id, (0, None))

    @property
    def has_listed_paths(self) -> bool:
        return self._repository.is_prepared

    def lessons(self, snapshot: Snapshot) -> Lessons:
        now = time.time()
        state = snapshot.learnings, self.rules, now // _POOL_LASTS_SECONDS
        if not self._lessons or self._lessons[0] != state:
            self._lessons = state, Lessons(Pool(snapshot.learnings.lines, self.rules, now))
        return self._lessons[1]

    def pool(self, snapshot: Snapshot) -> Pool:
        return self.lessons(snapshot).pool

    def reach(self, snapshot: Snapshot, line: Line, changed: Line | None = None) -> Reach:
        """For a proposal, as if it were accepted now. With `changed`, as if the record read that way."""
        pool, is_proposal = self.pool(snapshot), snapshot.queue.named(line.id) and not snapshot.outcome(line)
        new, old = (as_stored(changed or line), None) if is_proposal else (changed, line)
        if self.connected and (new or pool.position(line) is not None):
            reach = self.lessons(snapshot).reach(self.connected, new or line, old)
        else:
            reach = pool.reach_if_stored(new, without=old) if new else pool.reach(line)
        if self.is_unread and reach.status not in (ReachStatus.NEVER, ReachStatus.RULE):
            return reach._replace(message=NOBODY_READS)
        return despite_missing(reach, (changed or line).paths, self._repository.missing(line))

    def preview(
        self,
        snapshot: Snapshot,
        files: Sequence[str],
        task: str = "",
        with_: Line | None = None,
        agent: str | None = None,
    ) -> Selection:
        """What the host would give an agent, or our hook this `agent`. `with_` counts as accepted."""
        added = as_stored(with_) if with_ else None
        if not agent:
            return Selection(self.pool(snapshot).select(files, task, added), added)
        given = self.lessons(snapshot).given(
            agent, files, [*snapshot.learnings.records, *filter(None, [added])]
        )
        return Selection(
            [Pick(line, one.text, Tier.FILES if files else Tier.GENERAL) for one, line in given.items()],
            added,
        )

    def opinion(self, snapshot: Snapshot, line: Line) -> Opinion | None:
        """None once its record has changed or left, or the one that it names."""
        return self.opinions.on(snapshot, line)

    def closest(self, line: Line) -> list[Line]:
        return self._indexes.records.closest(line)

    def warnings(self, snapshot: Snapshot, line: Line) -> list[Caution]:
        return warnings_for(self._case(snapshot, line))

    def advise(self, snapshot: Snapshot, line: Line) -> Advice:
        """A record that is neither pending nor stored can only be warned about its rule."""
        case = self._case(snapshot, line)
        warnings = warnings_for(case)
        if not case.is_pending and line not in snapshot.learnings.named(line.id):
            warnings = [one for one in warnings if one.code is WarningCode.RULE_DIFFERS]
        related = case.related
        if not case.is_pending:
            related = contained(line, lambda: self._indexes.records.related(line), related)
        unexpired = [one for one in related if one.source is not Source.EXPIRED]
        listed = {one.line: one for one in shortlist(unexpired)}
        for other in (one.other for one in warnings if one.other and one.other not in listed):
            listed[other] = self._indexes.records.relate(line, other, _source_of(other, snapshot))
        reach = self.reach(snapshot, line)
        near = (
            PassageMatch(one, self._indexes.records.score(line, one.text), None)
            for one in case.instructed.near
        )
        passages, nowhere = sorted(near, key=lambda one: -one.score), self._repository.nowhere(line)
        return Advice(
            warnings,
            list(listed.values()),
            reach,
            case.cites,
            case.missing_paths,
            nowhere,
            passages,
            case.view,
        )

    def _case(self, snapshot: Snapshot, line: Line) -> Case:
        *_, records, instructions = self._indexes
        rule = self.rules.holding(line)
        # A store has many pairs, so a learning is compared only with those that are more than noise.
        least = 0.0 if snapshot.queue.named(line.id) else NOISE
        return Case(
            line,
            snapshot.is_pending(line),
            snapshot,
            time.time(),
            self._repository.missing(line),
            self._repository.known(line) or [],
            rule,
            bool(self.rules.replacing(line)),
            contained(line, lambda: records.related(line, least), []),
            contained(line, lambda: instructions.about(line, rule and rule.path), Instructed()),
            line.id in self._lately_delivered and not snapshot.is_pending(line),
            contained(line, lambda: self.opinions.view(snapshot, line, records.score), None),
        )


def as_stored(proposal: Line) -> Line:
    dated = proposal if "created_at" in proposal.record else Line.of({"created_at": ""} | proposal.record)
    return Line.of(as_learning(dated, UNKNOWN_SESSION, time.time()))


def _source_of(line: Line, snapshot: Snapshot) -> Source:
    if line in snapshot.learnings.named(line.id):
        return Source.EXPIRED if line.has_expired(time.time()) else Source.LEARNINGS
    return Source.QUEUE if snapshot.is_pending(line) else Source.DISCARDED
