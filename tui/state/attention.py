"""The learnings that need attention: the latest audit, without what has been dealt with since."""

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
        """Takes in the result of an audit, and the fingerprints of the warnings that were kept."""
        self._audited = audited
        self._seen = set(snapshot.learnings.records)
        self.keep(kept, snapshot)

    def has_seen_all(self, snapshot: Snapshot) -> bool:
        """Returns whether the latest audit covered every learning that is stored now."""
        return self.is_known and self._seen >= set(snapshot.learnings.records)

    def keep(self, kept: Set[str], snapshot: Snapshot) -> None:
        """Takes in the fingerprints of the warnings that the person has chosen to keep."""
        self._kept = kept
        self.follow(snapshot)

    def follow(self, snapshot: Snapshot) -> None:
        """Drops each warning of which either learning has left the store, without waiting for an audit."""
        stored = {None, *snapshot.learnings.records}
        found = {}
        for line, warnings in (self._audited or {}).items():
            if line not in stored:
                continue
            standing = [one for one in self.loud(line, warnings) if _needs_a_decision(one, stored)]
            if standing:
                found[line] = standing
        if found != self.warnings:
            self.warnings = found

    def loud(self, line: Line, warnings: Iterable[Caution]) -> list[Caution]:
        """Returns the warnings that the person has not chosen to keep."""
        return [one for one in warnings if not self._kept or one.fingerprint(line) not in self._kept]


def _needs_a_decision(warning: Caution, stored: Container[Line | None]) -> bool:
    if warning.code is WarningCode.UNSCOPED:  # most learnings have no paths, and are none the worse for it
        return False
    return warning.other in stored or bool(warning.opinion)
