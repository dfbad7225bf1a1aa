"""The one door to a project, for the screen, the commands and other programs."""

import os
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Self

from proposals_tui import model
from proposals_tui.model.codes import Via, WarningCode
from proposals_tui.model.files import layout
from proposals_tui.model.files.snapshot import Snapshot, resolve
from proposals_tui.model.records.line import Line
from proposals_tui.model.result import Result
from proposals_tui.store.commit.unshared_queue import ignore_present_queue
from proposals_tui.store.commit.workspace import Target, Workspace, refuse_agents
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explained
from proposals_tui.store.host import summaries
from proposals_tui.store.host.place import Place, place_to_work_in

if TYPE_CHECKING:  # few commands need these
    from proposals_tui.model.advice.case import Caution
    from proposals_tui.model.delivery.lesson import Lesson
    from proposals_tui.model.safety.redaction import Fix
    from proposals_tui.store.advice.advisor import Advisor
    from proposals_tui.store.advice.audit import Audit
    from proposals_tui.store.doubts.opinions import Opinions
    from proposals_tui.store.export.exporting import Exporting
    from proposals_tui.store.git.repository import Repository
    from proposals_tui.store.host.wave_watch import WaveWatch
    from proposals_tui.store.importing.finding import Finding
    from proposals_tui.store.importing.source import Source
    from proposals_tui.store.opinions.asking import Asking
    from proposals_tui.store.opinions.tying import Tying
    from proposals_tui.store.review.advised import Advised
    from proposals_tui.store.review.changes import Changes
    from proposals_tui.store.review.deciding import Deciding
    from proposals_tui.store.review.intake import Intake
    from proposals_tui.store.review.record_details import Inspector
    from proposals_tui.store.review.repairing import Repairing
    from proposals_tui.store.review.upkeep import Upkeep

# A duplicate has held the accept back. An accept's own message tells of a renewal and of a replacement.
_UNTOLD = (WarningCode.DUPLICATE, WarningCode.EXPIRED, WarningCode.REPLACES)
_REASONS_TO_MERGE = (WarningCode.SIMILAR, WarningCode.SAME_SUBJECT)


class Project:
    """A folder that holds `.orchestrator/`.

    The members in docs/python.md are public. The others are for the screen and the commands, and may change.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        *,
        via: Via = Via.API,
        folder: StoreFolder | None = None,
        mine: StoreFolder | None = None,
    ) -> None:
        """`folder` is where the store lies, if that is not in the project. `mine` replaces the user's own."""
        self.root = Path(root).resolve()
        self._place = Place(str(self.root), str(self.root))
        self._opened_from: Path | None = None  # the checkout beside which the user's own store was opened
        self.files = Workspace(self.root, via, folder, mine)
        self.worktrees = self.files.worktrees

    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".", *, via: Via = Via.API) -> Self:
        """Returns the project whose store counts at `start`, as the hook and the commands find it."""
        place = place_to_work_in(start)
        project = cls(place.root, via=via)
        project._place = place
        return project

    @classmethod
    def of_user(cls, *, via: Via = Via.API) -> Self:
        """Returns the user's own store, as a project without code."""
        return cls(StoreFolder.mine().path, via=via)

    @classmethod
    def of_demo(cls, root: Path, *, via: Via = Via.API) -> Self:
        """Returns the demo at `root`. What is accepted for the user there is thrown away with it."""
        return cls(root, via=via, mine=StoreFolder(root.parent / "mine"))

    @property
    def is_mine(self) -> bool:
        return not self.files.folder.is_in_project

    @cached_property
    def mine(self) -> "Project":
        """Returns the user's own store."""
        if self.is_mine:
            return self
        mine = Project(self.files.mine.path, via=self.files.committer.via, mine=self.files.mine)
        mine._opened_from = self.here.root
        mine.files.tell_finished(lambda notice: self.files.committer.tell(notice))
        return mine

    @cached_property
    def here(self) -> "Project":
        """Returns the copy in the checkout from which this was found. Only in a worktree is it another."""
        return self._at(Path(self._place.here))

    def _at(self, root: Path) -> "Project":
        if root == self.root:
            return self
        other = Project(root, via=self.files.committer.via, mine=self.files.mine)
        other.files.tell_finished(self.files.committer.tell)
        return other

    def pending(self) -> "list[model.Proposal]":
        """Returns the proposals that wait for a decision, oldest first."""
        return [model.Proposal.from_record(line.record) for line in self.files.begin(dry_run=True).pending]

    def learnings(self) -> "list[model.Learning]":
        """Returns the stored learnings in the file's order, the expired ones too."""
        lines = self.files.begin(dry_run=True).learnings.records
        return [model.Learning.from_record(line.record) for line in lines]

    def accept(
        self, *ids: Target, session: str | None = None, force: bool = False, dry_run: bool = False
    ) -> Result:
        """Accepts these proposals as one undo. The result's notes have the warnings on them."""
        return self.with_warnings(
            partial(self.queue.accept, *ids, session=session, force=force, dry_run=dry_run)
        )

    def discard(self, *ids: Target, reason: str = "", dry_run: bool = False) -> Result:
        """Discards these proposals as one undo, with the reason as their note."""
        return self.queue.discard(*ids, reason=reason, dry_run=dry_run)

    def undo(self, id: str | None = None, *, dry_run: bool = False) -> Result:
        """Takes back the latest change, or the latest to the record with this id."""
        return self.changes.undo(id, dry_run=dry_run)

    def fix(self, line: Line, *, fix: "Fix", is_stored: bool, dry_run: bool = False) -> Result:
        """Applies the fix to a stored learning, or else to a proposal."""
        from proposals_tui.model.actions import corrections

        if is_stored:
            action = partial(corrections.edit_learning, fields=fix.fields, redacts=fix.redacts)
            return self.advised.apply_to_store(action, [line], dry_run)
        action = partial(corrections.edit_proposal, fields=fix.fields, redacts=fix.redacts)
        return self.files.apply(action, [line], dry_run)

    def with_warnings(self, decide: Callable[[], Result], *, into: str = "", replaced: str = "") -> Result:
        """Calls `decide`, and adds to its notes what the screen would have warned of. Nothing is held back.

        `into` names the learning of a merge, and `replaced` that of a supersede.
        """
        before, result = self.read(), decide()
        lines = list(filter(None, map((before.learnings.by_id | before.pending_by_id).get, result.done)))
        if not lines:
            return result
        partner = None
        if into or replaced:
            partner = resolve(into or replaced, before.users_learnings.by_id | before.stored())

        def is_news(warning: "Caution") -> bool:
            is_settled = (
                partner and warning.other is partner and (replaced or warning.code in _REASONS_TO_MERGE)
            )
            return warning.code not in _UNTOLD and not is_settled

        if (found := self.advised.warnings_of(before, lines)) is None:
            result.notes.append("Stopped looking for warnings. `audit` lists them.")
        for line, warnings in (found or {}).items():
            result.notes += [f"{line.id}: {one.code}: {one.message}" for one in warnings if is_news(one)]
        return result

    def read(self) -> Snapshot:
        """Returns the shared files, as the same object until one changes. An unusable one reads as empty."""
        return self.files.read()

    def exists(self) -> bool:
        """Tells whether the folder holds `.orchestrator/` yet."""
        return self.files.folder.exists()

    # The first frame needs none of these, and a command few. So each is built and loaded on first use.

    @cached_property
    def advised(self) -> "Advised":
        from proposals_tui.store.review.advised import Advised

        return Advised(self.files, lambda: self.advice)

    @cached_property
    def intake(self) -> "Intake":
        from proposals_tui.store.review.intake import Intake

        return Intake(self.files, lambda: self.here.files, lambda: self.mine.files)

    @cached_property
    def queue(self) -> "Deciding":
        from proposals_tui.store.review.deciding import Deciding

        return Deciding(self.files, self.advised)

    @cached_property
    def store(self) -> "Upkeep":
        from proposals_tui.store.review.upkeep import Upkeep

        return Upkeep(self.files, self.advised)

    @cached_property
    def changes(self) -> "Changes":
        from proposals_tui.store.review.changes import Changes

        return Changes(self.files, self.advised)

    @cached_property
    def repairs(self) -> "Repairing":
        from proposals_tui.store.review.repairing import Repairing

        return Repairing(self.files, self.advised)

    @cached_property
    def repository(self) -> "Repository":
        from proposals_tui.store.git.repository import Repository

        return Repository(self.root)

    @cached_property
    def opinions(self) -> "Opinions":
        """Returns the opinions that agents have given, as the advisor last noticed them."""
        from proposals_tui.store.doubts.opinions import Opinions

        return Opinions(self.files.folder, self.repository)

    @cached_property
    def advice(self) -> "Advisor":
        from proposals_tui.store.advice.advisor import Advisor
        from proposals_tui.store.hook.delivery import Delivery
        from proposals_tui.store.importing.kept_quotes import KeptQuotes

        here = self._opened_from or self.here.root
        mine = None if self.is_mine else self.mine.files
        delivery = Delivery(
            self.root, self.files.folder, self.files.committer.via, self.repository, here, mine
        )
        return Advisor(self.repository, delivery, self.opinions, KeptQuotes(self.files.folder).of)

    def watch_waves(self) -> "WaveWatch":
        """Returns a watch that tells when a wave of the host's has ended."""
        from proposals_tui.store.host.wave_watch import WaveWatch

        return WaveWatch(self.root)

    def refused(self) -> dict[str, tuple[int, int]]:
        """Returns for each wave how many proposals were refused: over the quota, and by an error."""
        return summaries.refused(self.files.folder)

    def inspector(self, snapshot: Snapshot) -> "Inspector":
        """Returns what finds all that is known about a record."""
        from proposals_tui.store.review.record_details import Inspector

        return Inspector(self.root, self.advice, self.files.journal, snapshot)

    def audit(self, snapshot: Snapshot) -> "Audit":
        """Returns what works out the warnings on all stored learnings."""
        from proposals_tui.store.advice.audit import Audit

        return Audit(self.advice, snapshot)

    def asking(self, snapshot: Snapshot, lines: Sequence[Line], *, again: bool) -> "Asking":
        """Returns what asks an agent for opinions on these records. With `again`, even if they have one."""
        from proposals_tui.store.opinions.asking import Asking

        return Asking(self.files, self.advice, self.opinions, snapshot, lines, again=again)

    def connected(self) -> list[str]:
        """Returns the names of the connected agents, without loading the advice."""
        from proposals_tui.store.agents.connecting import connected

        return connected(self.here.root)

    def outdated(self) -> list[str]:
        """Returns the connected agents whose hooks lack newer events."""
        from proposals_tui.store.agents.connecting import outdated

        return outdated(self.here.root)

    def connect(self, agent: str, *, remove: bool = False, dry_run: bool = False) -> Result:
        """Adds our hooks to the agent's config in this checkout, or takes them out."""
        from proposals_tui.store.agents.connecting import connect
        from proposals_tui.store.importing.memory import remember_refused_setting

        if not dry_run:
            refuse_agents()
            with explained(f"write to {layout.REVIEW}"):
                remember_refused_setting(self.here.root)
            ignore_present_queue(self.files.folder)
        if self.here is not self and not (remove or dry_run):
            # Otherwise the store would start in the worktree, and be deleted with it.
            with explained(f"write to {self.files.folder.path}"):
                os.makedirs(self.files.folder.path, exist_ok=True)
        return connect(self.here.root, agent, remove=remove, dry_run=dry_run)

    def prepare_hook(self) -> None:
        """Renews the hook's cache if this object has changed anything, so that no agent waits for that."""
        if self.files.committer.own_batches:
            from proposals_tui.store.hook.lessons import prepare_hook

            prepare_hook(self.root, self.files.folder)
            if self.files.committer.has_changed_users_store:
                prepare_hook(self.mine.root, self.files.mine)
        if not self.is_mine and "mine" in vars(self):
            self.mine.prepare_hook()

    def for_new_proposals(self) -> "Project":
        """Returns the project whose queue gets what is imported here. In a linked worktree it is another."""
        return self._at(self.intake.destination().root)

    def import_notes(self, *paths: Path, dry_run: bool = False) -> Result:
        """Queues the new notes at these paths, or else those of Claude's memory, as one undo."""
        from proposals_tui.store.importing.importing import Importing

        project = self.for_new_proposals()
        return Importing(project.files).run(*paths, repository=project.repository, dry_run=dry_run)

    def finding(self, source: "Source") -> "Finding":
        """Returns what has an agent draft lessons from the source."""
        from proposals_tui.store.importing.finding import Finding

        return Finding(self.files, self.advice, source)

    def exporting(self) -> "Exporting":
        """Returns what writes the learnings as Markdown."""
        from proposals_tui.store.export.exporting import Exporting

        return Exporting(self.files, self.here.root)

    def tying(self) -> "Tying":
        """Returns what adds the triggers that opinions suggest."""
        from proposals_tui.store.opinions.tying import Tying

        return Tying(self.files, self.advice, self.opinions)

    def as_agents_read_it(self) -> "Project":
        """Returns the project whose store the hook reads from here. In a linked worktree it is another."""
        return self._at(Path(place_to_work_in(self.root).root)) if self.worktrees.main else self

    def recall(self, query: str, files: Sequence[str]) -> "dict[Lesson, Line]":
        """Returns the learnings on a topic or on files, best first. A file may be given by its full path."""
        project = self.as_agents_read_it()
        snapshot = project.files.begin(dry_run=True)
        place = Place(str(project.root), self._place.here, self._place.prefix)
        return project.advice.delivery.recall(snapshot, query, [*map(self.from_root, files)], place)

    def from_root(self, file: str) -> str:
        """Returns a full path as one from the project's root, and any other path as it is."""
        if os.path.isabs(file):
            real = Path(os.path.realpath(file))
            if real.is_relative_to(self._place.here):
                return self._place.prefix + str(real.relative_to(self._place.here))
            return os.path.relpath(real, self.root)
        return file
