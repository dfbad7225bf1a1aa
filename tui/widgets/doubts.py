"""A doubt about a lesson in a word or two, as its row gives it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from rich.text import Text

from proposals_tui.model.codes import WarningCode

if TYPE_CHECKING:
    from proposals_tui.model.advice.case import Caution


class Remark(NamedTuple):
    """What stands at the end of a row."""

    words: str = ""
    style: str = "muted"

    @property
    def is_grave(self) -> bool:
        return self.style == "bad"

    def at_the_end(self) -> Text:
        """Returns the words with the gap that sets them off, or nothing if there are none."""
        return Text(f"  {self.words}" if self.words else "", self.style)


NO_REMARK = Remark()
NOT_IN_THE_CODE = Remark("not in the code", "bad")

# "bad" is for a lesson that may be unsafe or false. "warn" is for one that may only be needless.
_OF_WARNINGS = {
    WarningCode.INVALID: Remark("invalid", "bad"),
    WarningCode.SECRET: Remark("secret", "bad"),
    WarningCode.HIDDEN_TEXT: Remark("hidden text", "bad"),
    WarningCode.STEERING: Remark("risky order", "bad"),
    WarningCode.PERSONAL: Remark("personal data", "bad"),
    WarningCode.UNCHECKED: Remark("unchecked", "bad"),
    WarningCode.REPLACES: Remark("replaces one", "warn"),
    WarningCode.DISPUTED: Remark("disputed", "bad"),
    WarningCode.CONFLICT: Remark("may reverse one", "bad"),
    WarningCode.STALE_CITATION: Remark("code changed", "bad"),
    WarningCode.MISSING_FILE: Remark("file missing", "bad"),
    WarningCode.DUPLICATE: Remark("duplicate", "warn"),
    WarningCode.RULE_DIFFERS: Remark("rule differs", "warn"),
    WarningCode.SAME_SUBJECT: Remark("same subject", "warn"),
    WarningCode.SIMILAR: Remark("may repeat one", "warn"),
    WarningCode.IN_INSTRUCTIONS: Remark("in instructions", "warn"),
    WarningCode.DISCARDED_BEFORE: Remark("discarded before", "warn"),
    WarningCode.OVERRIDDEN: Remark("overridden", "warn"),
    WarningCode.EXPIRED: Remark("old", "warn"),
    WarningCode.EXPIRING: Remark("expires soon", "warn"),
    WarningCode.UNSEEN: Remark("never given", "warn"),
    WarningCode.NO_INSIGHT: Remark("no insight", "warn"),
}
_OF_VERDICTS = {
    "untrue": Remark("may be false", "bad"),
    "conflicts": _OF_WARNINGS[WarningCode.CONFLICT],
    "repeats": _OF_WARNINGS[WarningCode.SIMILAR],
    "not-a-lesson": Remark("not a lesson", "warn"),
}


def of_verdict(verdict: str) -> Remark:
    return _OF_VERDICTS[verdict]


def of_warning(warning: "Caution") -> Remark:
    """Returns no remark for a lesson that only lacks files: most do, and that would hide real doubts."""
    if warning.opinion:
        return of_verdict(warning.opinion.verdict)
    return _OF_WARNINGS.get(warning.code, NO_REMARK)


def gravest(warnings: Sequence["Caution"], unknown_names: Sequence[str] = ()) -> Remark:
    """Returns the first doubt of the graver kind. `unknown_names` are those that no tracked file has."""
    found = [remark for remark in map(of_warning, warnings) if remark.words]
    if unknown_names:
        found.append(NOT_IN_THE_CODE)
    return min(found, key=lambda remark: not remark.is_grave, default=NO_REMARK)
