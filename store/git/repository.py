"""The one door to the project's source files and history."""

import os
import posixpath
import threading
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from weakref import WeakKeyDictionary, WeakSet

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cites_of
from proposals_tui.model.advice.cited.mentions import Mention, MentionKind, mentions
from proposals_tui.model.advice.cited.names import CodeName, code_names, definition, lines_with, located
from proposals_tui.model.failures import contained
from proposals_tui.model.records.line import Line
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.git import views
from proposals_tui.store.git.file_names import FileNames
from proposals_tui.store.git.ignored import ignored_among
from proposals_tui.store.git.look_up import LookUp, Name
from proposals_tui.store.git.name_search import files_with, once_had
from proposals_tui.store.git.removals import Checkout, Removals, full_hashes
from proposals_tui.store.git.renames import gone_places, new_names
from proposals_tui.store.git.source_files import Source, read_source
from proposals_tui.store.git.watch import Watch, WhatChanged

_MOST_READ = 12  # of the files that have a name, in looking for its definition


class Repository:
    """Answers questions about the project's files and history, and caches the answers.

    `cites`, the views and `prepare` may run git, so a screen calls them from a worker thread. The other
    methods start no process and never wait for those.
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
        self._sources: dict[str, Source] = {}
        self._holders: dict[str, list[str]] = {}  # the files that have each name
        self._nowhere: WeakKeyDictionary[Line, list[str]] = WeakKeyDictionary()
        self._searched: WeakSet[Line] = WeakSet()
        self._shown: dict[str, str | None] = {}
        self._cites: WeakKeyDictionary[Line, list[Cite]] = WeakKeyDictionary()
        self._missing: WeakKeyDictionary[Line, list[str]] = WeakKeyDictionary()
        self._moved: WeakKeyDictionary[Line, dict[str, list[str]]] = WeakKeyDictionary()
        self._up_to_date: WeakSet[Line] = WeakSet()

    def cites(self, lines: Iterable[Line], *, search: bool = False) -> dict[Line, list[Cite]]:
        """Returns the files and commits that each record cites, looking up those not yet known.

        With `search`, the tracked files are also searched for the names of code that the records use.
        """
        lines = list(lines)
        with self._busy:
            new = [line for line in lines if line not in self._up_to_date]
            mentioned = [mention for line in new for mention in mentions(line)]
            names = {self._name(one) for one in mentioned if one.kind is MentionKind.FILE}
            self._look_up_files({name for name in names if name})
            self._look_up_commits({one.name for one in mentioned if one.kind is MentionKind.COMMIT})
            absent = self._absent({path for line in new for path in line.paths})
            for line, cites in self._at_their_names(new).items():
                self._cites[line] = cites
                self._missing[line] = [path for path in line.paths if path in absent]
            self._note_moves(new)
            self._up_to_date.update(new)
            if search:
                self._search([line for line in lines if line not in self._searched])
            return {line: self._cites[line] for line in lines}

    def _note_moves(self, lines: Sequence[Line]) -> None:
        """Notes the new names of the records' folders and globs. A file's new name is in its cite."""
        plain = {path: posixpath.normpath(path.strip()) for line in lines for path in line.paths}
        globs = {glob for line in lines for glob in line.globs}
        gone = gone_places(str(self.root), plain.values(), globs)
        names = {}
        if gone and self._find_checkout() and self._removals:
            names = new_names(str(self.root), gone, globs, self._removals)
        for line in lines:
            cited = {path for cite in self._cites[line] if cite.is_stale for path in cite.listed_as}
            places = [place for place in line.triggers.places if place not in cited]
            moved = {place: names.get(plain.get(place, place)) for place in places}
            self._moved[line] = {place: new for place, new in moved.items() if new}

    def _at_their_names(self, lines: Sequence[Line]) -> dict[Line, list[Cite]]:
        """Returns each record's cites, pointed at the names of code that it uses.

        A file counts as lacking a name only if the history shows that it once had it.
        """

        def locate(line: Line, cite: Cite) -> Cite:
            if not cite.path or cite.state is CiteState.GONE or not code_names(line):
                return cite
            source = self._source(cite.path)
            if source.obstacle:
                return cite
            return located(cite, line, source.lines)

        def located_cites(line: Line) -> list[Cite]:
            return contained(line, lambda: [locate(line, cite) for cite in cites_of(line, self._cite)], [])

        found = {line: located_cites(line) for line in lines}
        suspects: set[tuple[str, str]] = set()
        for cites in found.values():
            suspects.update((cite.path, cite.lacks) for cite in cites if cite.path and cite.lacks)
        lost = set()
        if suspects and self._checkout:
            lost = once_had(self.root, suspects)
        for cites in found.values():
            for at, cite in enumerate(cites):
                if cite.lacks and (cite.path, cite.lacks) not in lost:
                    cites[at] = cite._replace(lacks=None)
        return found

    def _search(self, lines: Sequence[Line]) -> None:
        """Notes the records' names of code that no file has.

        A record that cites no file gains cites of the files that define its names.
        """
        self._find_holders({name for line in lines for name, _ in code_names(line)})
        for line in lines:
            paths = [cite.path for cite in self._cites[line] if cite.path]
            if not paths:
                by_path = {}
                for name in reversed(code_names(line)):  # so that a file is cited at its first name
                    cite = self._defining(name)
                    if cite:
                        by_path[cite.path] = cite
                self._cites[line] = [*reversed(by_path.values()), *self._cites[line]]
            self._nowhere[line] = [name.text for name in code_names(line) if self._is_nowhere(name, paths)]
        self._searched.update(lines)

    def _find_holders(self, names: set[str]) -> None:
        """Asks git which tracked files have each of these names, unless that is known already."""
        names = names - self._holders.keys()
        if not names or not self._find_checkout():
            return
        holders = files_with(self.root, names)
        if holders:
            self._holders |= holders
            to_read = {path for paths in holders.values() for path in paths[:_MOST_READ]}
            self._look_up_files({Name(path, may_be_a_tail=False, is_bare=False) for path in to_read})

    def _is_nowhere(self, name: CodeName, cited_paths: list[str]) -> bool:
        """Says whether a name of code was searched for, and is in no tracked file and no cited one."""
        if name.is_plain or self._holders.get(name.text) != []:
            return False
        return not any(lines_with(name.text, self._source(path).lines) for path in cited_paths)

    def _defining(self, name: CodeName) -> Cite | None:
        """Returns a cite of the one file that defines a name, else of the only one that has it, or None."""
        texts = {path: self._source(path).lines for path in self._holders.get(name.text, [])[:_MOST_READ]}
        places = []
        for path, text in texts.items():
            number = definition(name.text, text)
            if number:
                places.append((path, number))
        if not places and len(texts) == 1 and not name.is_plain:
            places = [(path, number) for path in texts for number in lines_with(name.text, texts[path])[:1]]
        if len(places) != 1:
            return None
        return Cite(name.text, MentionKind.FILE, CiteState.FOUND, *places[0], name=name.text)

    def nowhere(self, line: Line) -> list[str]:
        """Returns the record's names of code that no tracked file has, as far as they were searched for."""
        return self._nowhere.get(line, [])

    def was_searched(self, line: Line) -> bool:
        """Says whether `cites` has ever searched for this line, even if that is out of date."""
        return line in self._nowhere

    def known(self, line: Line) -> list[Cite] | None:
        """Returns what `cites` last gave for this line, or None if it was never asked.

        The answer outlasts `refresh`, so that a screen need not flicker.
        """
        return self._cites.get(line)

    def is_current(self, line: Line, *, search: bool) -> bool:
        """Says whether `cites`, with this `search`, has answered for the line since the last change."""
        if search:
            return line in self._searched
        return line in self._up_to_date

    @property
    def is_prepared(self) -> bool:
        """Says whether the project's files have been listed, so that `complete` runs no git."""
        return self._listing is not None

    def refresh(self) -> bool:
        """Forgets the answers that changes on disk have outdated, and says whether anything changed."""
        if not self._busy.acquire(blocking=False):
            return False  # the next call sees the change
        try:
            changes = self._watch.changes()
            if changes:
                self._up_to_date = WeakSet()
                self._searched = WeakSet()
                self._sources = {}
                self._holders = {}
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
        """Returns the cited lines and `context` more on each side, numbered.

        Without a cited line it is empty.
        """
        if not (cite.path and cite.line) or cite.state is CiteState.GONE:
            return []
        lines = self._read(cite.path).lines
        if cite.line > len(lines):
            return []
        first = max(cite.line - context, 1)
        last = (cite.end or cite.line) + context
        return list(enumerate(lines[first - 1 : last], first))

    def shown_lines(self, paths: Collection[str]) -> dict[str, list[str]]:
        """Returns the lines of each file, and none for a file that the viewer would not show."""
        with self._busy:
            if not paths:
                return {}
            known = self._list().paths.intersection(paths)
            self._look_up_files({Name(path, may_be_a_tail=False, is_bare=False) for path in known})
            return {path: self._source(path).lines if path in known else [] for path in paths}

    def view(self, cite: Cite, written_at: float | None) -> views.View:
        """Returns what the viewer shows for a cite in a record that was written at this time."""
        with self._busy:
            checkout = self._find_checkout()
        return views.view(self.root, checkout, cite, written_at)

    def rule_view(self, path: str) -> views.View:
        """Returns what the viewer shows for the rule file at this path."""
        with self._busy:
            checkout = self._find_checkout()
        return views.rule_view(self.root, checkout, path)

    def prepare(self) -> None:
        """Lists the project's files ahead of time, for `complete`."""
        with self._busy:
            self._list().complete("", 1)

    def files(self) -> frozenset[str]:
        """Returns the paths of the tracked files, and of the others that are not ignored."""
        with self._busy:
            return self._list().paths

    def complete(self, prefix: str, limit: int) -> list[str]:
        """Returns up to `limit` completions of a typed path.

        It runs git only if neither `prepare` nor `cites` has listed the files yet.
        """
        if self._listing is None:
            self.prepare()
        if self._listing is None:
            return []
        return self._listing.complete(prefix.removeprefix("./"), limit)

    def missing(self, line: Line) -> list[str]:
        """Returns those of the record's paths that the project lacked when `cites` was last asked."""
        return self._missing.get(line, [])

    def moved(self, line: Line) -> dict[str, list[str]]:
        """Returns what the record's folders and globs had become when `cites` was last asked."""
        return self._moved.get(line, {})

    def _absent(self, paths: set[str]) -> set[str]:
        """Returns those of the paths that the project lacks, or that lead out of it.

        A path that git ignores, or leaves out of a sparse checkout, may rightly not be on disk.
        """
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
        """Returns the git checkout around the project, or None.

        Git is asked again only after HEAD changes.
        """
        if not self._has_asked_for_checkout:
            self._has_asked_for_checkout = True
            if self._checkout is None:
                self._checkout = Checkout.around(self.root)
                if self._checkout:
                    self._removals = Removals(self.root, self._checkout.prefix)
            self._watch.add_checkout(self._checkout)  # HEAD may name another branch by now
        return self._checkout

    def _list(self) -> FileNames:
        """Returns the project's file names, listed again if they may have changed."""
        if self._listing is None or self._listing_is_stale:
            self._listing = FileNames.of(self.root, ask_git=bool(self._find_checkout()))
            self._listing_is_stale = False
        return self._listing

    def _look_up_files(self, names: set[Name]) -> None:
        """Finds and remembers the file that each new name means, and watches it for changes."""
        names = names - self._files.keys()
        if not names:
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
        names = names - self._commits.keys()
        if names and self._find_checkout():
            self._commits |= full_hashes(self.root, names)

    def _cite(self, mention: Mention) -> Cite | None:
        """Returns the cite for a mention that has been looked up, or None if it names nothing here."""
        if mention.kind is MentionKind.COMMIT:
            commit = self._commits.get(mention.name)
            if not commit:
                return None
            return Cite(mention.text, MentionKind.COMMIT, CiteState.FOUND, commit=commit)
        name = self._name(mention)
        if not name:
            return None
        cite = self._files[name]
        if not cite:
            return None
        cite = cite._replace(text=mention.text, line=mention.line, end=mention.end)
        if cite.path and cite.line and cite.state is CiteState.FOUND:
            source = self._source(cite.path)
            if not source.obstacle and len(source.lines) < cite.line:
                return cite._replace(state=CiteState.PAST_END, length=len(source.lines))
        return cite

    def _source(self, path: str) -> Source:
        if path not in self._sources:
            self._sources[path] = self._read(path)
        return self._sources[path]

    def _read(self, path: str) -> Source:
        """Reads a file, but only if it passed the ignore rules and still leads where it did then."""
        real = self._shown.get(path)
        if real and real == real_path(self.root, path):
            return read_source(self.root / real)
        return Source([], "is not shown")
