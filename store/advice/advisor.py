"""Warnings, reach, citations and related records, for the proposals and learnings of one project."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple, Protocol

from proposals_tui.model.advice.case import Case, Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.cited.mentions import mentions
from proposals_tui.model.advice.cited.names import code_names
from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.advice.opinion import Opinion
from proposals_tui.model.advice.repeats.instructed import Instructed, PassageIndex, PassageMatch
from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.advice.repeats.related import NOISE, Related, RelatedIndex, Source, shortlist
from proposals_tui.model.advice.warnings import warnings_for
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.delivery.host.rules import Rules
from proposals_tui.model.delivery.reach import Reach
from proposals_tui.model.delivery.readers.connected import ConnectedAgent
from proposals_tui.model.delivery.readers.reader import Prospect
from proposals_tui.model.delivery.readers.readers import Readers
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.failures import contained
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.guards import usable
from proposals_tui.model.records.host_forms import as_learning, inheriting_triggers
from proposals_tui.model.records.learning_types import LASTING_DAYS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import source_file
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers
from proposals_tui.store.git.repository import Repository
from proposals_tui.store.hook.delivery import Delivery
from proposals_tui.store.host.instructions import Instructions


class Advice(NamedTuple):
    warnings: list[Caution]
    related: list[Related]  # the best few, and whichever a warning names
    reach: Reach
    cites: Sequence[Cite]
    missing_paths: Sequence[str]
    nowhere: Sequence[str]  # the names that it uses and no tracked file has
    passages: Sequence[PassageMatch]  # the closest of the instruction files, best first
    view: Caution | None  # an agent's current opinion. One that doubts is among the warnings too
    quotes: Sequence[str]  # the person's own words, if the lesson was found in their prompts

    @property
    def opinion(self) -> Opinion | None:
        """Returns an agent's current opinion of the record, if there is one."""
        if not self.view:
            return None
        return self.view.opinion


class GivenOpinions(Protocol):
    """What the advisor needs of the opinions. Asking for one needs the advisor, so they lie above it."""

    def refresh(self, instructions: Sequence[Passage], *, have_files_changed: bool) -> bool: ...

    def on(self, snapshot: Snapshot, line: Line) -> Opinion | None: ...

    def view(self, snapshot: Snapshot, line: Line, score: Callable[[Line, str], float]) -> Caution | None: ...

    def triggers_of(self, opinion: Opinion) -> Triggers: ...


class _Indexes(NamedTuple):
    snapshot: Snapshot | None
    passages: tuple[Passage, ...]
    records: RelatedIndex
    instructions: PassageIndex


class Advisor:
    """Answers from what it last saw of the instruction files and the repository.

    `prepare` looks again, and does all at once. A screen, which must not wait, calls `notice_changes` and
    `look_up` from a thread, and `catch_up` between keys.
    """

    def __init__(
        self,
        repository: Repository,
        delivery: Delivery,
        opinions: GivenOpinions,
        quotes_of: Callable[[str], Sequence[str]],
    ) -> None:
        self.repository = repository
        self.delivery = delivery
        self._opinions = opinions
        self.passages: tuple[Passage, ...] = ()  # of the instruction files
        self.version = 0  # rises when advice may change though the shared files have not
        self._instructions = Instructions(repository.root)
        self._quotes_of = quotes_of
        self._indexes = _Indexes(None, (), RelatedIndex(), PassageIndex())

    # Keeping up to date.

    def notice_changes(self) -> None:
        """Picks up changes to the repository, the instruction files, the readers and the opinions."""
        have_files_changed = self.repository.refresh()
        passages = self._instructions.read(self.repository.files())
        changes = [
            have_files_changed,
            passages is not self.passages,
            self.delivery.refresh(),
            self._opinions.refresh(passages, have_files_changed=have_files_changed),
        ]
        self.passages = passages
        if any(changes):
            self.version += 1

    def catch_up(self, snapshot: Snapshot) -> Iterator[None]:
        """Indexes the records and the passages. It yields between small steps, so that a caller can pause."""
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
        """Finds out all that advice on these records needs. Their warnings need no `search` for names."""
        self.notice_changes()
        for _ in self.catch_up(snapshot):
            pass
        self.look_up(lines, search=search)

    def look_up(self, lines: Iterable[Line], *, search: bool) -> None:
        """Asks git, in a few runs, what all these records cite, and with `search` where their names are."""
        self.repository.cites(lines, search=search)

    def needs_look_up(self, line: Line, *, search: bool) -> bool:
        """Tells whether the record names a file, a commit or code that `look_up` has not yet looked for."""
        if self.repository.is_current(line, search=search):
            return False
        return bool(mentions(line) or line.triggers.places or (search and code_names(line)))

    def can_mend(self, line: Line) -> bool:
        """Tells whether all that the record's mends go by has been looked up at least once."""
        return bool(self.version) and (
            self.repository.was_searched(line) or not self.needs_look_up(line, search=True)
        )

    # Questions that never wait.

    def mends(self, snapshot: Snapshot, line: Line) -> Mends:
        """Returns the mends that apply to the record, going by what has been looked up."""
        suggested_triggers, suggested_lead = NO_TRIGGERS, ""
        if opinion := self._opinions.on(snapshot, line):
            suggested_triggers, suggested_lead = self._opinions.triggers_of(opinion), opinion.lead or ""
        if _is_leaving(snapshot, line):  # this project's files would tie it to this project
            cues = suggested_triggers._replace(paths=[], globs=[])
            inherited = inheriting_triggers(line, snapshot.disputed_by(line)).triggers
            return Mends(
                line,
                is_pending=True,
                inherited=inherited,
                suggested_triggers=cues,
                suggested_lead=suggested_lead,
            )
        return Mends(
            line,
            self.repository.known(line) or [],
            self.repository.missing(line),
            self.repository.moved(line),
            is_pending=snapshot.is_pending(line),
            cut=self.delivery.readers.cut,
            globs_work=all(reader.follows_globs for reader in self.delivery.readers),
            inherited=inheriting_triggers(line, snapshot.disputed_by(line)).triggers,
            suggested_triggers=suggested_triggers,
            suggested_lead=suggested_lead,
        )

    def readers_of(self, snapshot: Snapshot, line: Line) -> Readers:
        """Returns who would give the record to agents. The host never reads the user's own store."""
        readers = self.delivery.readers
        if not _is_leaving(snapshot, line):
            return readers
        found = [*self.delivery.users_hooks, *readers.found]
        hooks = {reader.name: reader for reader in found if not reader.tends_the_store}
        return Readers(list(hooks.values()), ConnectedAgent("", "An agent"))

    def _reach(self, snapshot: Snapshot, line: Line, mended: Line | None) -> Reach:
        if not _is_leaving(snapshot, line):
            return self.delivery.reach(snapshot, line, mended)
        now, old = time.time(), snapshot.disputed_by(line)
        stock = Stock(snapshot.users_learnings.lines, Rules(), now)
        if stored := snapshot.users_learnings.by_id.get(line.id):
            prospect = Prospect(stored, stored, [])
        else:
            heir = inheriting_triggers(mended or line, old)
            prospect = Prospect(Line.of(as_learning(heir, "", now, LASTING_DAYS)), old, [])
        return self.readers_of(snapshot, line).reach_in_full(stock, prospect)

    def closest(self, line: Line) -> list[Line]:
        """Returns the records that are most like this one in wording, best first."""
        return self._indexes.records.closest(line)

    def warnings(self, snapshot: Snapshot, line: Line) -> list[Caution]:
        """Returns the record's warnings, most serious first."""
        return warnings_for(self._case(snapshot, line))

    def advise(self, snapshot: Snapshot, line: Line, mended: Line | None = None) -> Advice:
        """Returns all the advice on a record. One that has left is warned only about its rule.

        With `mended`, the reach is the one that it would have in that form.
        """
        case = self._case(snapshot, line)
        warnings = warnings_for(case)
        if not case.is_pending and line not in snapshot.learnings.named(line.id):
            warnings = [one for one in warnings if one.code is WarningCode.RULE_DIFFERS]
        score = self._indexes.records.score
        near = [PassageMatch(one, score(line, one.text), None) for one in case.instructed.near]
        return Advice(
            warnings,
            self._related(case, warnings),
            self._reach(snapshot, line, mended),
            case.cites,
            case.missing_paths,
            [] if _is_leaving(snapshot, line) else self.repository.nowhere(line),
            sorted(near, key=lambda match: -match.score),
            case.view,
            self._quotes_of(line.id),
        )

    def _related(self, case: Case, warnings: Sequence[Caution]) -> list[Related]:
        """Returns the few closest records that have not expired, and any other that a warning names."""
        records, line = self._indexes.records, case.line
        related = case.related
        if not case.is_pending:
            related = contained(line, lambda: records.related(line), related)
            related = [one for one in related if one.source is not Source.MINE]
        unexpired = [one for one in related if one.source is not Source.EXPIRED]
        listed = {one.line: one for one in shortlist(unexpired)}
        for warning in warnings:
            if warning.other and warning.other not in listed:
                listed[warning.other] = records.relate(line, warning.other, _source_of(warning.other, case))
        return list(listed.values())

    def _case(self, snapshot: Snapshot, line: Line) -> Case:
        *_, records, instructions = self._indexes
        rule = self.delivery.rules.holding(line)
        is_pending = snapshot.is_pending(line)
        # A store has many pairs, so a learning is compared only with those that are more than noise.
        least = 0.0 if snapshot.queue.named(line.id) else NOISE
        made_from = self._instructions.names_of(source_file(line))
        return Case(
            line=line,
            is_pending=is_pending,
            snapshot=snapshot,
            now=time.time(),
            readers=self.delivery.readers,
            missing_paths=self.repository.missing(line),
            moved_places=self.repository.moved(line),
            cites=self.repository.known(line) or [],
            rule=rule,
            is_replaced=bool(self.delivery.rules.replacing(line)),
            related=contained(line, lambda: records.related(line, least), []),
            instructed=contained(
                line, lambda: instructions.about(line, rule and rule.path, made_from), Instructed()
            ),
            is_delivered=self.delivery.was_recent(line) and not is_pending,
            is_overridden=self.delivery.stops(line).is_nearly_always_overridden(usable(line.guards)),
            view=contained(line, lambda: self._opinions.view(snapshot, line, records.score), None),
        )


def _is_leaving(snapshot: Snapshot, line: Line) -> bool:
    """Tells whether the record is on its way from this project to the user's own store, or is there."""
    return snapshot.is_users(line) or (snapshot.goes_to_user(line) and snapshot.is_pending(line))


def _source_of(other: Line, case: Case) -> Source:
    """Returns where another record stands."""
    if case.snapshot.is_pending(other):
        return Source.QUEUE
    if case.snapshot.is_users(other):
        return Source.MINE
    if other not in case.snapshot.learnings.named(other.id):
        return Source.DISCARDED
    if other.has_expired(case.now):
        return Source.EXPIRED
    return Source.LEARNINGS
