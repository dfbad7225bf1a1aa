"""The kinds of change, and what undo, replay and the reports need to know of each."""

from enum import StrEnum

from proposals_tui.model.codes import State


class Action(StrEnum):
    """The values are the journal's."""

    ACCEPT = "accept"
    DISCARD = "discard"
    MERGE = "merge"
    SUPERSEDE = "supersede"
    EDIT = "edit"
    REDACT = "redact"
    EDIT_LEARNING = "edit-learning"
    REDACT_LEARNING = "redact-learning"
    MERGE_LEARNING = "merge-learning"
    KEEP_WARNING = "keep-warning"
    CONFIRM = "confirm"
    CONTRADICT = "contradict"
    EXTEND = "extend"
    RETIRE = "retire"
    RESTORE = "restore"
    RECOVER = "recover"
    IMPORT = "import"
    REPAIR = "repair"
    TAKE_BACK = "take-back"
    PROPOSE = "propose"
    TIDY = "tidy"
    UNDO = "undo"
    UNKNOWN = "change"

    @classmethod
    def _missing_(cls, value: object) -> "Action":
        """A later release's action. Its edits still say how to finish it or undo it."""
        return cls.UNKNOWN

    @property
    def decides(self) -> State | None:
        """The state in which it leaves a proposal, if it is a decision."""
        return _DECIDED.get(self)

    @property
    def is_undoable(self) -> bool:
        """False for proposing, for tidying leftovers, and for undo itself."""
        return self not in (Action.PROPOSE, Action.TIDY, Action.UNDO)

    @property
    def mends_lines(self) -> bool:
        """It works on whole files, line by line, and may quarantine some; the others work on one record."""
        return self is Action.REPAIR

    @property
    def ends_summaries(self) -> bool:
        """If it leaves the queue empty, the waves' summaries go too, as when the host empties it."""
        return self is not Action.UNDO

    @property
    def noun(self) -> str:
        return "keep" if self is Action.KEEP_WARNING else self.removesuffix("-learning")

    @property
    def edits_text(self) -> bool:
        return self in (Action.EDIT, Action.REDACT, Action.EDIT_LEARNING, Action.REDACT_LEARNING)


_DECIDED = {
    Action.ACCEPT: State.ACCEPTED,
    Action.DISCARD: State.DISCARDED,
    Action.MERGE: State.MERGED,
    Action.SUPERSEDE: State.ACCEPTED,
}
