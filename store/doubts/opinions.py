"""The opinions that agents have given, held against the records and the files as they are now."""

import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.opinion import Opinion, basis, has_basis, named_by
from proposals_tui.model.advice.repeats.instructed import PassageMatch
from proposals_tui.model.advice.repeats.passages import Passage, passages_of
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import Triggers
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.doubts.kept_opinions import Kept, KeptOpinions
from proposals_tui.store.doubts.suggested import still_there
from proposals_tui.store.git.repository import Repository
from proposals_tui.store.host.instructions import MAX_CHARACTERS


class Opinions:
    """Answers from what `refresh` last saw. Only `refresh` and the methods for a new answer may run git."""

    def __init__(self, folder: StoreFolder, repository: Repository) -> None:
        self._repository = repository
        self._file = KeptOpinions(folder)
        self._kept: dict[str, Kept] = {}
        self._checked: dict[str, Opinion] = {}  # those, with their quotes as the files are now
        self._instructions: Sequence[Passage] = ()
        self._named_passages: dict[str | None, Sequence[Passage]] = {}  # by the file that is `other`
        self._files: frozenset[str] = frozenset()

    def refresh(self, instructions: Sequence[Passage], *, have_files_changed: bool) -> bool:
        """Picks up changes to the opinions and to the files that they name, and tells whether there are any.

        `instructions` are the passages of the instruction files.
        """
        kept = self._file.read()
        self._files = self._repository.files()
        if kept == self._kept and instructions is self._instructions and not have_files_changed:
            return False
        self._instructions = instructions
        opinions = [entry.opinion for entry in kept.values()]
        checked = {opinion.id: opinion for opinion in self.with_quotes_checked(opinions)}
        named_passages = self._passages_named_by(opinions)
        has_changed = (kept, checked, named_passages) != (self._kept, self._checked, self._named_passages)
        self._kept, self._checked, self._named_passages = kept, checked, named_passages
        return has_changed

    def on(self, snapshot: Snapshot, line: Line) -> Opinion | None:
        """Returns the record's opinion, unless the record has changed or left, or what the opinion names."""
        kept = self._kept.get(line.id)
        if not kept or not (snapshot.is_pending(line) or line.id in snapshot.learnings.by_id):
            return None
        passages = self._named_passages.get(kept.opinion.other, ())
        if not has_basis(kept.basis, kept.opinion, snapshot, passages, line, time.time()):
            return None
        return self._checked.get(line.id)

    def on_each(self, snapshot: Snapshot, lines: Iterable[Line]) -> dict[Line, Opinion]:
        """Returns the opinion on each of these records that has one."""
        opinions = {line: self.on(snapshot, line) for line in lines}
        return {line: opinion for line, opinion in opinions.items() if opinion}

    def view(self, snapshot: Snapshot, line: Line, score: Callable[[Line, str], float]) -> Caution | None:
        """Returns the record's opinion as a warning, with the record or the passage to compare it with.

        Of a file that the opinion names, that is the quoted passage, or else the one with the best `score`.
        """
        opinion = self.on(snapshot, line)
        if not opinion:
            return None
        other = named_by(snapshot, opinion.other)
        matches = [PassageMatch(one, score(line, one.text), None) for one in self.passages_named_in(opinion)]
        closest = max(matches, key=lambda match: match.score, default=None)
        return Caution(WarningCode.OPINION, opinion.sentence(other), other, closest, opinion)

    def passages_named_in(self, opinion: Opinion) -> Sequence[Passage]:
        """Returns the quoted passage of the file that the opinion names, or else all of its passages."""
        passages = self._named_passages.get(opinion.other, ())
        if opinion.quote and opinion.quote.path == opinion.other:
            return _at_line(passages, opinion.quote.line)
        return passages

    def triggers_of(self, opinion: Opinion) -> Triggers:
        """Returns the triggers that an opinion suggests, without the paths and globs that have since gone."""
        return still_there(opinion.triggers, self._repository.root, self._files)

    # For a new answer.

    def is_file(self, path: str) -> bool:
        """Tells whether the project has a file at this path from its root."""
        real = real_path(self._repository.root, path)
        return real is not None and os.path.isfile(self._repository.root / real)

    def with_quotes_checked(self, opinions: Sequence[Opinion]) -> list[Opinion]:
        """Returns the opinions with each quote where its file has it, or else marked as lost."""
        texts = self._repository.shown_lines({opinion.quote.path for opinion in opinions if opinion.quote})
        checked = []
        for opinion in opinions:
            if opinion.quote:
                checked.append(opinion.with_quote_placed_in(texts[opinion.quote.path]))
            else:
                checked.append(opinion)
        return checked

    def keep(self, new: dict[Line, Opinion], judged: Snapshot, latest: Snapshot) -> None:
        """Stores these opinions on the records as `judged`, and drops those on records that have left."""
        named_passages = self._passages_named_by(new.values())
        entries = {}
        for line, opinion in new.items():
            passages = named_passages.get(opinion.other, ())
            entries[line.id] = Kept(basis(judged, passages, line, opinion.other, time.time()), opinion)
        self._file.keep(entries, latest.pending_by_id | latest.learnings.by_id)

    def _passages_named_by(self, opinions: Iterable[Opinion]) -> dict[str | None, Sequence[Passage]]:
        """Returns the passages of each file that is the `other` of one of these opinions."""
        names = {opinion.other for opinion in opinions if opinion.other}
        instructed: dict[str, list[Passage]] = {}
        for passage in self._instructions:
            if passage.path in names:
                instructed.setdefault(passage.path, []).append(passage)
        named: dict[str | None, Sequence[Passage]] = {}
        for path, lines in self._repository.shown_lines(names - instructed.keys()).items():
            if lines:
                named[path] = _passages_in(path, "\n".join(lines)[:MAX_CHARACTERS])
        for path, passages in instructed.items():
            named[path] = passages
        return named


def _at_line(passages: Sequence[Passage], number: int) -> Sequence[Passage]:
    """Returns the passages that begin nearest above this line or on it, or all of them if none does."""
    starts = [passage.line for passage in passages if passage.line <= number]
    if not starts:
        return passages
    nearest = max(starts)
    return [passage for passage in passages if passage.line == nearest]


# Any change to the project's files leads here, and parsing Markdown is slow.
_passages_in = lru_cache(maxsize=64)(passages_of)
