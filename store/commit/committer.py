"""The one way to write: lock, finish what was interrupted, read again, journal, add before removing."""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from proposals_tui.model.codes import Via
from proposals_tui.model.files import layout
from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Change, Edit, add, by_role, locate, remove
from proposals_tui.model.files.plan import RECORDS_PER_COMMIT, Plan, Planner
from proposals_tui.model.files.replay import all_remaining, remaining, torn_remnants, was_overtaken
from proposals_tui.model.files.room import Room
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.files.table import FILE_NAMES, OUTCOMES, SHARED, USERS, Role, Table
from proposals_tui.store.commit.draft import Draft, T
from proposals_tui.store.commit.file_write import FileWrite
from proposals_tui.store.commit.journal import Journal
from proposals_tui.store.commit.journal_format import DONE, Entry
from proposals_tui.store.commit.lock import QueueLock
from proposals_tui.store.commit.permissions import require_writable
from proposals_tui.store.commit.queue_files import QueueFiles
from proposals_tui.store.commit.unshared_queue import ignore_present_queue, ignore_queue
from proposals_tui.store.disk import durable
from proposals_tui.store.disk.jsonl_file import JsonlFile
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import StoreError, explained
from proposals_tui.store.host import summaries

# On the last try the plan is made under the lock, so that busy writers can't keep a commit out for ever.
_TRIES_AT_THE_LOCK = 4


def new_id() -> str:
    """Returns a random id for a commit.

    The commits of one request, which are one undo, are a batch named after the first.
    """
    return os.urandom(8).hex()


class Committer:
    """Reads a project's shared files, and writes changes to them under the lock and through the journal."""

    def __init__(self, root: Path, folder: StoreFolder, via: Via, mine: StoreFolder) -> None:
        """`mine` is the user's own store. A project's commit may write to its learnings and its archive."""
        self._mine = mine
        self.root, self.folder, self.via = root, folder, via
        self.journal = Journal(folder)
        self.lock = QueueLock(folder)
        self.own_batches: set[str] = set()
        self.tell: Callable[[str], None] = lambda _notice: None
        self.has_changed_users_store = False
        self._finished: list[Entry] = []
        self._files = {role: JsonlFile(folder, name) for role, name in FILE_NAMES.items()}
        self.queue = QueueFiles(folder)
        self._files[Role.QUEUE] = self.queue.usual
        if folder.is_in_project:
            self._files |= {role: JsonlFile(mine, FILE_NAMES[role.within_store]) for role in USERS}
        self._beside_queue = [role for role in (*OUTCOMES, *USERS) if role in self._files]
        self._tables: dict[Role, Table] = {}

    def read(self) -> Snapshot:
        """Returns a snapshot of the shared files, which is the same object until one of them changes.

        The queue is read first: a proposal that is decided meanwhile is then seen twice, and not missed.
        """
        tables = {Role.QUEUE: self.queue.read()}
        tables |= {role: self._files[role].read() for role in self._beside_queue}
        if tables != self._tables:
            self._snapshot = Snapshot(tables, is_mine=not self.folder.is_in_project)
            self._tables = tables
        return self._snapshot

    def read_usable(self) -> Snapshot:
        """Returns a snapshot as `read` does, but raises StoreError if a whole file can't be used."""
        snapshot = self.read()
        _require_usable(snapshot, SHARED)
        return snapshot

    @contextmanager
    def _locked(self, *, more_to_come: bool = False) -> Iterator[None]:
        """Holds the lock. Afterwards, tells of any interrupted commit that was finished meanwhile."""
        try:
            with self.lock.held(more_to_come=more_to_come):
                yield
        finally:
            while self._finished:
                entry = self._finished.pop(0)
                from proposals_tui.model.reports.finished import finished_notice  # seldom needed

                self.tell(finished_notice(entry.changes, entry.abandoned, entry.at))

    def settle(self, *, is_asked: bool = False) -> None:
        """Keeps the queue out of git, finishes an interrupted commit, and clears a dead lock or guard.

        A commit that this user is not known to have begun is finished only if that `is_asked` for.
        """
        ignore_present_queue(self.folder)
        if self._to_finish(is_asked) or self.lock.stale_files():
            self.read()
            with self._locked():
                self._finish_interrupted(is_asked)
        self.hide_exposed()
        if not self.folder.is_in_project:
            self._finish_last_visit()

    def hide_exposed(self) -> None:
        """Moves to the private queue what was queued before the host came, or before git tracked the queue.

        Both files read as one, so this needs no journal, and the next call finishes it after a kill.
        What a clone has shipped stays where it is, and so never passes for the user's.
        """
        exposed = self.queue.exposed()
        ours = self.journal.queued_here().intersection(line.raw for line in exposed) if exposed else set()
        if not ours:
            return
        with self._locked():
            lines = [line for line in self.read_locked().queue.records if line.raw in ours]
            _carry_out(self._writes({Role.QUEUE: [Edit(Role.QUEUE, line, line) for line in lines]}))

    def _finish_last_visit(self) -> None:
        """Finishes any interrupted commit of the project that last wrote to the user's own store."""
        root = _last_visitor(self.folder).read().get("root")
        if not isinstance(root, str):
            return
        visitor = Committer(Path(root), StoreFolder.of(root), self.via, self.folder)
        visitor.tell = self.tell
        with suppress(StoreError):  # that project's own next commit will say what is wrong with it
            entry = visitor.journal.interrupted()
            if entry and _reach_users_store(entry.changes):
                visitor.settle()

    def _to_finish(self, is_asked: bool) -> Entry | None:
        entry = self.journal.interrupted()
        if not entry:
            return None
        if is_asked and not _reach_users_store(entry.changes):
            return entry
        return entry if self.journal.origin.has_begun(entry.id) else None

    def commit(
        self, planner: Planner, batch: str, *, more_to_come: bool = False, restores: Mapping[str, str] = {}
    ) -> Plan:
        """Plans one commit, writes it under the lock as part of this batch, and returns the plan.

        `restores` has the wave summaries to write back, by file name.
        """
        draft = Draft(lambda snapshot: self.plan(planner, snapshot, self.room()), self.read_usable())
        if draft.value.changes or draft.snapshot.sorted_queue.leftovers:
            with self.locked_for(draft, more_to_come=more_to_come):
                if not draft.value.changes:
                    restores = {}
                self.write_locked(draft.snapshot, draft.value.changes, batch, restores)
        return draft.value

    def room(self) -> Room:
        """Returns a fresh count of how much the files can still take."""
        return Room(lambda role: self._files[role].size())

    def plan(self, planner: Planner, snapshot: Snapshot, room: Room) -> Plan:
        """Returns what a commit would write, and raises StoreError if the files are not writable.

        This is the part of a commit that a dry run shares.
        """
        plan = room.fit(planner(snapshot))
        changes = [*plan.changes, *_tidying(snapshot, plan.changes)]
        if changes:
            require_writable(self.folder, changes)
            self.queue.ask_git(changes)
        if _reach_users_store(changes):
            _require_usable(snapshot, USERS)
            require_writable(self._mine, [])
        return plan

    @contextmanager
    def locked_for(self, draft: Draft[T], *, more_to_come: bool = False) -> Iterator[None]:
        """Holds the lock, with the draft redone if the files have changed since it was made.

        A slow draft is redone outside the lock, so that agents don't wait for it.
        """
        for tries_left in reversed(range(_TRIES_AT_THE_LOCK)):
            with self._locked(more_to_come=more_to_come):
                current = self.read_locked()
                if current is not draft.snapshot and not (draft.was_slow and tries_left):
                    draft.redo(current)
                if current is draft.snapshot:
                    yield
                    return
            draft.redo(self.read_usable())

    def read_locked(self) -> Snapshot:
        """Finishes any interrupted commit, and returns a usable snapshot. The caller holds the lock."""
        self._finish_interrupted()
        return self.read_usable()

    def write_locked(
        self, snapshot: Snapshot, changes: Sequence[Change], batch: str, restores: Mapping[str, str] = {}
    ) -> None:
        """Journals the changes and writes them, or rolls back and raises. The caller holds the lock."""
        changes = [*changes, *_tidying(snapshot, changes)]
        if not changes:
            return
        self._keep_private(changes)
        self._drop_foreign_commit()
        changes = locate(changes, self._tables_for(changes, snapshot.tables))
        action = changes[0].action
        doomed = {}
        if action.ends_summaries and _leaves_queue_empty(snapshot, changes):
            doomed = summaries.read_all(self.folder)
        entry_id = batch  # a batch is named after its first commit
        if batch in self.own_batches:
            entry_id = new_id()
        self.own_batches.add(batch)
        entry = Entry(entry_id, time.time(), action, self.via, batch, changes, doomed, restores)
        writes = self._writes(by_role(changes))
        journal_size = self.journal.append(entry)
        with ExitStack() as locks:
            try:
                locks.enter_context(self._users_store_locked(changes))
                _carry_out(writes)
            except StoreError as error:
                raise self._roll_back(writes, journal_size, error) from error
        self._conclude(entry)

    @contextmanager
    def _users_store_locked(self, changes: Sequence[Change]) -> Iterator[None]:
        """Holds that store's lock too, if the changes reach it. It is always the second to be taken."""
        if not _reach_users_store(changes):
            yield
            return
        with explained(f"write to {self._mine.path}"):
            self._mine.make_private_folder()
        theirs = Committer(Path(self._mine.root), self._mine, self.via, self._mine)
        theirs.tell = self.tell
        with theirs._locked():
            if theirs.journal.interrupted():
                theirs._finish_interrupted()
            with explained(f"write to {self._mine.path}"):
                visit = {"root": str(self.root)}
                _last_visitor(self._mine).update(lambda last: None if last == visit else visit)
            self.has_changed_users_store = True
            yield

    def _keep_private(self, changes: Sequence[Change]) -> None:
        """Keeps out of git each file to which these changes would add text that nobody has reviewed."""
        self.journal.take_over()
        edits = by_role(changes)
        if any(edit.after for edit in edits.get(Role.QUEUE, ())):
            ignore_queue(self.folder)
        if edits.get(Role.QUARANTINE):
            with explained(f"write {layout.QUARANTINE}"):
                self.folder.keep_from_git(layout.QUARANTINE, with_content=True)

    def _drop_foreign_commit(self) -> None:
        """Closes an unfinished commit that came from elsewhere, and writes none of it.

        Nothing is lost, since a commit adds before it removes. What has reached the files can be undone.
        """
        entry = self.journal.interrupted()
        if not entry:
            return
        tables = self._tables_for(entry.changes, self.read_usable().tables)
        unwritten = [
            at
            for at, change in enumerate(entry.changes)
            if all(remaining(edit, tables[edit.role]) for edit in change.edits)
        ]
        self.journal.append(Entry(entry.id, time.time(), DONE, self.via, abandoned=unwritten))

    def _tables_for(self, changes: Sequence[Change], shared: Mapping[Role, Table]) -> Mapping[Role, Table]:
        """Returns the shared tables, and that of the quarantine too if the changes edit it."""
        if Role.QUARANTINE not in by_role(changes):
            return shared
        return {**shared, Role.QUARANTINE: self.quarantine()}

    def quarantine(self) -> Table:
        """Returns the lines of the quarantine file."""
        return self._files[Role.QUARANTINE].read()

    def _writes(self, edits: Mapping[Role, list[Edit]]) -> list[FileWrite]:
        writes = []
        for role, its_edits in edits.items():
            shares = (
                self.queue.share_out(its_edits) if role is Role.QUEUE else [(self._files[role], its_edits)]
            )
            writes += [FileWrite(file, role, share) for file, share in shares if share]
        return writes

    def _roll_back(self, writes: list[FileWrite], journal_size: int, error: StoreError) -> StoreError:
        """Takes back a failed commit's writes, and returns the error to raise, which says how that went."""
        try:
            for write in reversed(writes):
                if not write.touched:
                    continue
                inverse = write.rollback()
                if inverse.edits:
                    _carry_out([inverse])
            self.journal.withdraw(journal_size)
        except (StoreError, OSError):
            if any(write.is_visible() for write in writes):
                return StoreError(f"{error} Nothing is lost: the next commit finishes this one.")
            with suppress(OSError):
                self.journal.withdraw(journal_size)
        return StoreError(f"{error} Nothing was changed.")

    def _finish_interrupted(self, is_asked: bool = False) -> None:
        """Writes what is left of the journal's last commit, if that was cut short.

        A change that others have overtaken since is abandoned.
        """
        entry = self._to_finish(is_asked)
        if not entry:
            return
        self._keep_private(entry.changes)
        with self._users_store_locked(entry.changes):
            abandoned = self._write_the_rest(entry)
        entry = entry._replace(abandoned=abandoned)
        self._conclude(entry, replayed=True)
        self._finished.append(entry)

    def _write_the_rest(self, entry: Entry) -> list[int]:
        """Returns the positions of the changes that it has left out."""
        edited = by_role(entry.changes)
        _require_usable(self.read(), [role for role in USERS if role in edited])
        tables = self._tables_for(entry.changes, self.read_usable().tables)
        abandoned = [at for at, change in enumerate(entry.changes) if was_overtaken(change, tables)]
        changes = [change for at, change in enumerate(entry.changes) if at not in abandoned]
        rest = {
            role: all_remaining(edits, tables[role]) + self._torn(role, edits, tables[role])
            for role, edits in by_role(changes).items()
        }
        _carry_out(self._writes(rest))
        locked = [file for role, file in self._files.items() if role not in USERS or role in edited]
        for file in (*locked, self.queue.private):
            with suppress(OSError):
                durable.temporary_for(Path(file.folder.checked(file.name))).unlink()
        return abandoned

    def _torn(self, role: Role, edits: list[Edit], table: Table) -> list[Edit]:
        parts = [self.queue.usual.table, self.queue.private.table] if role is Role.QUEUE else [table]
        # An edit that moves a line from one file of the queue to the other appends it there.
        added = [add(role, edit.after) for edit in edits if edit.after] if role is Role.QUEUE else edits
        return [edit for part in parts for edit in torn_remnants(role, added, part)]

    def _conclude(self, entry: Entry, *, replayed: bool = False) -> None:
        """Deletes or restores the commit's wave summaries, and marks the commit as done in the journal."""
        if entry.summaries and not (replayed and self.read().queue.records):
            summaries.delete(self.folder, entry.summaries)
        summaries.restore(self.folder, entry.restores)
        try:
            self.journal.append(Entry(entry.id, time.time(), DONE, self.via, abandoned=entry.abandoned))
        except StoreError:
            # The edits are on disk, so this commit has succeeded without its mark. The next one replays it,
            # and must stop if the mark still can't be written: only the last entry may lack one.
            if replayed:
                raise


def _last_visitor(mine: StoreFolder) -> PrivateFile:
    """Returns the file that names the project which last wrote to the user's own store."""
    return PrivateFile(mine, "last-project.json")


def _require_usable(snapshot: Snapshot, roles: Sequence[Role]) -> None:
    for role in roles:
        if fault := snapshot.tables[role].fault:
            raise StoreError(f"{role.file_name}: {fault.message}.")


def _reach_users_store(changes: Sequence[Change]) -> bool:
    return any(change.reaches_users_store for change in changes)


def _carry_out(writes: list[FileWrite]) -> None:
    """Prepares all the writes, and only then publishes each, in order."""
    try:
        for step in (FileWrite.prepare, FileWrite.publish):
            for write in writes:
                with explained(f"write {write.file.name}"):
                    step(write)
    finally:
        for write in writes:
            write.clean_up()


def _tidying(snapshot: Snapshot, changes: Sequence[Change]) -> list[Change]:
    """Returns changes that drop decided proposals from the queue, except those that `changes` deal with."""
    if not snapshot.sorted_queue.leftovers:
        return []
    named = {edit.line.id for change in changes for edit in change.edits}
    leftovers = [line for line in snapshot.sorted_queue.leftovers if line.id not in named]
    return [
        Change(Action.TIDY, line.id, [remove(Role.QUEUE, line)]) for line in leftovers[:RECORDS_PER_COMMIT]
    ]


def _leaves_queue_empty(snapshot: Snapshot, changes: Sequence[Change]) -> bool:
    edits = by_role(changes).get(Role.QUEUE, [])
    if any(edit.after for edit in edits) or len(edits) < len(snapshot.queue.records):
        return False
    if not edits and not changes[0].action.mends_lines:
        return False
    return sum(not edit.line.is_blank for edit in edits) == sum(not x.is_blank for x in snapshot.queue.lines)
