"""The learnings that need attention: the latest audit, less what has been dealt with since."""

from collections.abc import Container, Iterable, Set

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.line import Line


class Attention:
    def __init__(self) -> None:
        self._audited: dict[Line, list[Caution]] | None = None
        self._seen: Set[Line] = frozenset()
        self._kept: Set[str] = frozenset()
        self.warnings: dict[Line, list[Caution]] = {}  # a new object whenever it changes

    @property
    def is_known(self) -> bool:
        return self._audited is not None

    def take(self, audited: dict[Line, list[Caution]], kept: Set[str], snapshot: Snapshot) -> None:
        self._audited, self._seen = audited, set(snapshot.learnings.records)
        self.keep(kept, snapshot)

    def has_seen_all(self, snapshot: Snapshot) -> bool:
        return self.is_known and self._seen >= set(snapshot.learnings.records)

    def keep(self, kept: Set[str], snapshot: Snapshot) -> None:
        self._kept = kept
        self.follow(snapshot)

    def follow(self, snapshot: Snapshot) -> None:
        """At once, and ahead of the next audit, a warning goes with either of its learnings."""
        stored = {None, *snapshot.learnings.records}
        standing = (
            (line, [one for one in self.loud(line, warnings) if _needs_a_decision(one, stored)])
            for line, warnings in (self._audited or {}).items()
            if line in stored
        )
        if (found := {line: warnings for line, warnings in standing if warnings}) != self.warnings:
            self.warnings = found

    def loud(self, line: Line, warnings: Iterable[Caution]) -> list[Caution]:
        """Those that the person has not chosen to keep."""
        return [one for one in warnings if not self._kept or one.fingerprint(line) not in self._kept]


def _needs_a_decision(warning: Caution, stored: Container[Line | None]) -> bool:
    """Most learnings have no paths, and are none the worse for it."""
    return (warning.other in stored or bool(warning.opinion)) and warning.code is not WarningCode.UNSCOPED
