"""The one door to the project's source files and history."""

import os
import threading
from collections.abc import Iterable
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cites_of
from proposals_tui.model.advice.cited.mentions import Mention, MentionKind, mentions
from proposals_tui.model.records.line import Line
from proposals_tui.store.repository import views
from proposals_tui.store.repository.file_names import FileNames
from proposals_tui.store.repository.ignored import ignored_among
from proposals_tui.store.repository.look_up import LookUp, Name
from proposals_tui.store.repository.removals import Checkout, Removals, full_hashes
from proposals_tui.store.repository.source_files import Source, read_source, real_path
from proposals_tui.store.repository.watch import Watch, WhatChanged


class Repository:
    """`cites`, the views and `prepare` may run git, so a screen calls them from a worker thread.

    The other methods start no process and never wait for those.
    """

    def __init__(self, root: Path) -> None:
        self.root = Path(os.path.realpath(root))
        self._spellings_of_root = (self.root, Path(os.path.abspath(root)))
        self._busy = threading.Lock()
        self._watch = Watch(self.root)
        self._removals: Removals | None = None  # None without git, or outside a repository
        self._checkout: Checkout | None = None
        self._has_asked_for_checkout = False
        self._listing: FileNames | None = None
        self._listing_is_stale = True
        self._files: dict[Name, Cite | None] = {}
        self._commits: dict[str, str | None] = {}
        self._lengths: dict[str, int | None] = {}
        self._shown: dict[str, str | None] = {}
        self._cites: WeakKeyDictionary[Line, list[Cite]] = WeakKeyDictionary()
        self._missing: WeakKeyDictionary[Line, list[str]] = WeakKeyDictionary()
        self._up_to_date: WeakSet[Line] = WeakSet()

    def cites(self, lines: Iterable[Line]) -> dict[Line, list[Cite]]:
        lines = list(lines)
        with self._busy:
            new = [line for line in lines if line not in self._up_to_date]
            mentioned = [mention for line in new for mention in mentions(line)]
            self._look_up_files(
                {name for m in mentioned if m.kind is MentionKind.FILE and (name := self._name(m))}
            )
            self._look_up_commits({m.name for m in mentioned if m.kind is MentionKind.COMMIT})
            absent = self._absent({path for line in new for path in line.paths})
            for line in new:
                self._cites[line] = cites_of(line, self._cite)
                self._missing[line] = [path for path in line.paths if path in absent]
            self._up_to_date.update(new)
            return {line: self._cites[line] for line in lines}

    def known(self, line: Line) -> list[Cite] | None:
        """What `cites` last gave for this line. It outlasts `refresh`, so that a screen need not flicker."""
        return self._cites.get(line)

    def is_current(self, line: Line) -> bool:
        return line in self._up_to_date

    @property
    def is_prepared(self) -> bool:
        return self._listing is not None

    def refresh(self) -> bool:
        """Whether something changed, so that `cites` should be asked again."""
        if not self._busy.acquire(blocking=False):
            return False  # the next call sees the change
        try:
            changes = self._watch.changes()
            if changes:
                self._up_to_date, self._lengths = WeakSet(), {}
            if changes - {WhatChanged.TEXT}:
                self._files, self._listing_is_stale = {}, True
            if WhatChanged.IGNORE_RULES in changes:
                self._shown = {}
            if WhatChanged.HEAD in changes:
                self._commits, self._has_asked_for_checkout = {}, False
                if self._removals:
                    self._removals.forget_head()
            return bool(changes)
        finally:
            self._busy.release()

    def excerpt(self, cite: Cite, context: int) -> list[tuple[int, str]]:
        """The cited lines and `context` more on each side, numbered. Nothing unless a line is cited."""
        if not (cite.path and cite.line) or cite.state is CiteState.GONE:
            return []
        lines = self._source(cite.path).lines
        first, last = max(cite.line - context, 1), (cite.end or cite.line) + context
        return list(enumerate(lines[first - 1 : last], first)) if cite.line <= len(lines) else []

    def view(self, cite: Cite, written_at: float | None) -> views.View:
        with self._busy:
            checkout = self._find_checkout()
        return views.view(self.root, checkout, cite, written_at)

    def rule_view(self, path: str) -> views.View:
        with self._busy:
            checkout = self._find_checkout()
        return views.rule_view(self.root, checkout, path)

    def prepare(self) -> None:
        """List the project's files for `complete`."""
        with self._busy:
            self._list().complete("", 1)

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Runs git only if neither `prepare` nor `cites` has listed the files yet."""
        if self._listing is None:
            self.prepare()
        return self._listing.complete(prefix.removeprefix("./"), limit) if self._listing else []

    def missing(self, line: Line) -> list[str]:
        """Those of its paths that the project lacked when `cites` was last asked."""
        return self._missing.get(line, [])

    def _absent(self, paths: set[str]) -> set[str]:
        """A path that git ignores, or leaves out of a sparse checkout, may rightly not be on disk."""
        for path in paths:
            self._watch.add_name(path)
        real = {path: real_path(self.root, path) for path in paths}
        unseen = {path: to for path, to in real.items() if to and not os.path.exists(self.root / to)}
        excused = set()
        if unseen:
            spellings = [to + end for to in unseen.values() for end in ("", "/")]
            excused = ignored_among(self.root, spellings, ask_git=bool(self._find_checkout()))
            excused |= self._list().elsewhere
        lacking = {path for path, to in unseen.items() if excused.isdisjoint((to, f"{to}/"))}
        return lacking | {path for path in paths if not real[path]}

    def _name(self, mention: Mention) -> Name | None:
        return Name.of(mention, self._spellings_of_root)

    def _find_checkout(self) -> Checkout | None:
        if not self._has_asked_for_checkout:
            self._has_asked_for_checkout = True
            if self._checkout is None and (checkout := Checkout.around(self.root)):
                self._checkout, self._removals = checkout, Removals(self.root, checkout.prefix)
            self._watch.add_checkout(self._checkout)  # HEAD may name another branch by now
        return self._checkout

    def _list(self) -> FileNames:
        if self._listing is None or self._listing_is_stale:
            self._listing = FileNames.of(self.root, ask_git=bool(self._find_checkout()))
            self._listing_is_stale = False
        return self._listing

    def _look_up_files(self, names: set[Name]) -> None:
        if not (names := names - self._files.keys()):
            return
        for name in names:
            self._watch.add_name(name.path)
        if self._listing and not all(name.among(self._listing) for name in names):
            self._listing_is_stale = True  # an agent may have just made the file that it cites
        look_up = LookUp(self.root, self._list(), self._removals)
        found = look_up.files(names)
        for path in (cite.path for cite in found.values() if cite and cite.path):
            for watched in {path, look_up.shown[path] or path}:
                self._watch.add_name(watched)
                self._watch.add_ignore_rules(watched)
        self._shown |= look_up.shown
        self._files |= found

    def _look_up_commits(self, names: set[str]) -> None:
        if (names := names - self._commits.keys()) and self._find_checkout():
            self._commits |= full_hashes(self.root, names)

    def _cite(self, mention: Mention) -> Cite | None:
        if mention.kind is MentionKind.COMMIT:
            commit = self._commits.get(mention.name)
            return Cite(mention.text, MentionKind.COMMIT, CiteState.FOUND, commit=commit) if commit else None
        if not (name := self._name(mention)) or not (cite := self._files[name]):
            return None
        cite = cite._replace(text=mention.text, line=mention.line, end=mention.end)
        if cite.path and cite.line and cite.state is CiteState.FOUND:
            length = self._length(cite.path)
            if length is not None and length < cite.line:
                return cite._replace(state=CiteState.PAST_END, length=length)
        return cite

    def _length(self, path: str) -> int | None:
        if path not in self._lengths:
            source = self._source(path)
            self._lengths[path] = None if source.obstacle else len(source.lines)
        return self._lengths[path]

    def _source(self, path: str) -> Source:
        """Only of a file that was checked against the ignore rules, and still leads where it did then."""
        real = self._shown.get(path)
        if real and real == real_path(self.root, path):
            return read_source(self.root / real)
        return Source([], "is not shown")
