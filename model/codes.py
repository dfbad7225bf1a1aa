"""The words that programs rely on, in JSON and in the journal. A value, once released, never changes."""

from enum import StrEnum


class State(StrEnum):
    """Where a record stands."""

    PENDING = "pending"
    ACCEPTED = "accepted"
    DISCARDED = "discarded"
    MERGED = "merged"
    SUPERSEDED = "superseded"
    ARCHIVED = "archived"
    STRANDED = "stranded"
    INVALID = "invalid"
    LOST = "lost"  # accepted here, and now in neither the store nor its archive
    GONE = "gone"


class Via(StrEnum):
    """Who made a change."""

    TUI = "tui"
    CLI = "cli"
    API = "api"
    HOST = "host"


class Verdict(StrEnum):
    """What came of proposing."""

    QUEUED = "queued"
    DRY_RUN_OK = "dry-run-ok"
    DUPLICATE = "duplicate"
    QUOTA_EXCEEDED = "quota-exceeded"
    REJECTED_LOW_CONFIDENCE = "rejected-low-confidence"
    ERROR = "error"


class SkipCode(StrEnum):
    """Why a record was left as it was. A warning that holds it back gives its own code instead."""

    ALREADY_DONE = "already-done"
    NOT_FOUND = "not-found"
    AMBIGUOUS = "ambiguous"
    DECIDED = "decided"
    CHANGED = "changed"
    GONE = "gone"
    INVALID = "invalid"
    ID_CLASH = "id-clash"
    NOTHING_TO_UNDO = "nothing-to-undo"
    UNREADABLE = "unreadable"
    STOPPED = "stopped"
    TOO_LARGE = "too-large"
    NO_OPINION = "no-opinion"
    GUARD = "guard"
    FOR_USER = "for-user"


class WarningCode(StrEnum):
    """Most serious first."""

    INVALID = "invalid"
    SECRET = "secret"
    HIDDEN_TEXT = "hidden-text"
    STEERING = "steering"
    PERSONAL = "personal"
    UNCHECKED = "unchecked"
    OPINION = "opinion"
    REPLACES = "replaces"
    DISPUTED = "disputed"
    CONFLICT = "conflict"
    DUPLICATE = "duplicate"
    RULE_DIFFERS = "rule-differs"
    SAME_SUBJECT = "same-subject"
    SIMILAR = "similar"
    IN_INSTRUCTIONS = "in-instructions"
    DISCARDED_BEFORE = "discarded-before"
    STALE_CITATION = "stale-citation"
    MISSING_FILE = "missing-file"
    OVERRIDDEN = "overridden"
    EXPIRED = "expired"
    EXPIRING = "expiring"
    UNSEEN = "unseen"
    NO_INSIGHT = "no-insight"
    UNSCOPED = "unscoped"

    @property
    def rank(self) -> int:
        return _RANKS[self]

    @property
    def wants_a_look(self) -> bool:
        """Tells whether a bulk accept on the screen leaves a proposal with this warning pending."""
        return self in (
            WarningCode.STEERING,
            WarningCode.PERSONAL,
            WarningCode.UNCHECKED,
            WarningCode.OPINION,
            WarningCode.REPLACES,
            WarningCode.CONFLICT,
            WarningCode.DISCARDED_BEFORE,
        )


_RANKS = {code: rank for rank, code in enumerate(WarningCode)}


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"


class ProblemCode(StrEnum):
    NOT_JSON = "not-json"
    NOT_UTF8 = "not-utf8"
    NOT_OBJECT = "not-object"
    TOO_LONG = "too-long"
    TOO_DEEP = "too-deep"
    GLUED = "glued"
    CONFLICT_MARKER = "conflict-marker"
    UNMERGED = "unmerged"
    INVALID_PROPOSAL = "invalid-proposal"
    ID_CLASH = "id-clash"
    BREAKS_HOST = "breaks-host"
    BOM = "bom"
    LEFTOVER = "leftover"
    DUPLICATE_ID = "duplicate-id"
    TWO_OUTCOMES = "two-outcomes"
    LOST_LEARNING = "lost-learning"
    UTF_16 = "utf-16"
    NOT_JSONL = "not-jsonl"
    TOO_LARGE = "too-large"
    UNREADABLE = "unreadable"
    READ_ONLY = "read-only"
    GIT_REFUSES = "git-refuses"
    ORPHAN_SUMMARY = "orphan-summary"
    ABANDONED_GUARD = "abandoned-guard"
    DEAD_LOCK = "dead-lock"
    FOREIGN_LOCK = "foreign-lock"
    INTERRUPTED = "interrupted"
    JOURNAL = "journal"
    UNTRUSTED = "untrusted"
