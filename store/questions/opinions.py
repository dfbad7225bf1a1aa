"""The opinions that agents have given, held against the records and the files as they are now."""

import time
from collections.abc import Callable, Sequence
from pathlib import Path

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.opinion import Opinion, basis, named_by
from proposals_tui.model.advice.repeats.instructed import PassageMatch
from proposals_tui.model.advice.repeats.passages import Passage
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line
from proposals_tui.store.questions.kept_opinions import Kept, KeptOpinions
from proposals_tui.store.repository.repository import Repository


class Opinions:
    def __init__(self, root: Path, repository: Repository) -> None:
        self._repository = repository
        self.file = KeptOpinions(root)
        self._kept: Kept = {}
        self._checked: dict[str, Opinion] = {}  # those, with their quotes as the files are now
        self._instructions: Sequence[Passage] = ()

    def refresh(self, instructions: Sequence[Passage], *, have_files_changed: bool) -> bool:
        """Picks up changes to the opinions and the files that they name. Tells whether there are any."""
        kept = self.file.read()
        if kept == self._kept and instructions is self._instructions and not have_files_changed:
            return False
        self._checked = {one.id: one for one in self.with_quotes_checked([one for _, one in kept.values()])}
        self._kept, self._instructions = kept, instructions
        return True

    def on(self, snapshot: Snapshot, line: Line) -> Opinion | None:
        """Returns the record's opinion, unless the record has changed or left, or what the opinion names."""
        kept, opinion = self._kept.get(line.id), self._checked.get(line.id)
        if not (kept and opinion and (snapshot.is_pending(line) or line.id in snapshot.learnings.by_id)):
            return None
        if kept[0] != basis(snapshot, self._instructions, line, opinion.other, time.time()):
            return None
        return opinion

    def view(self, snapshot: Snapshot, line: Line, score: Callable[[Line, str], float]) -> Caution | None:
        opinion = self.on(snapshot, line)
        if not opinion:
            return None
        other = named_by(snapshot, opinion.other)
        passages = [passage for passage in self._instructions if passage.path == opinion.other]
        matches = [PassageMatch(passage, score(line, passage.text), None) for passage in passages]
        closest = max(matches, key=lambda match: match.score, default=None)
        return Caution(WarningCode.OPINION, opinion.sentence(other), other, closest, opinion)

    def with_quotes_checked(self, opinions: Sequence[Opinion]) -> list[Opinion]:
        texts = self._repository.shown_lines({one.quote.path for one in opinions if one.quote})
        return [one.with_quote(one.quote and one.quote.placed_in(texts[one.quote.path])) for one in opinions]
