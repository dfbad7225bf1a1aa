"""The kinds of change, and what undo, replay and the reports need to know of each."""

from enum import StrEnum

from proposals_tui.model.codes import State


class Action(StrEnum):
    """A kind of change. The values are those that the journal stores."""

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
    MOVE = "move"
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
        """Returns UNKNOWN for a later release's action. Its edits still say how to finish it or undo it."""
        return cls.UNKNOWN

    @property
    def decides(self) -> State | None:
        """Returns the state in which this action leaves a proposal, or None if it is no decision."""
        return _DECIDED.get(self)

    @property
    def is_undoable(self) -> bool:
        """Says whether undo takes this action back: all but proposing, tidying leftovers and undo itself."""
        return self not in (Action.PROPOSE, Action.TIDY, Action.UNDO)

    @property
    def mends_lines(self) -> bool:
        """Says whether this action works on whole files and may quarantine lines, and not on one record."""
        return self is Action.REPAIR

    @property
    def ends_summaries(self) -> bool:
        """Says whether the waves' summaries go when this action empties the queue, as they do in the host."""
        return self is not Action.UNDO

    @property
    def noun(self) -> str:
        """Returns the word for this action in a message, such as "edit" for EDIT_LEARNING."""
        if self is Action.KEEP_WARNING:
            return "dismissal"
        return self.removesuffix("-learning")

    @property
    def edits_text(self) -> bool:
        """Says whether this action is an edit or a redaction, of a proposal or of a learning."""
        return self in (Action.EDIT, Action.REDACT, Action.EDIT_LEARNING, Action.REDACT_LEARNING)


_DECIDED = {
    Action.ACCEPT: State.ACCEPTED,
    Action.DISCARD: State.DISCARDED,
    Action.MERGE: State.MERGED,
    Action.SUPERSEDE: State.ACCEPTED,
}
