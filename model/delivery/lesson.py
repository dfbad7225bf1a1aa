"""A learning as connected agents get it, and what else decides how they get it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Mapping, Sequence

SHORTEST_ID = 8
DISPUTED = "(Disputed: a correction waits for review, so check this before you rely on it.)"
USERS_OWN = "(The user's own)"
_HALF_LIFE_SECONDS = 90 * 86_400
_LEAST_WEIGHT = 0.1


class Lesson:
    """One learning's text and triggers. `model.delivery.as_lesson` makes it from a line."""

    def __init__(
        self,
        id: str,
        text: str,
        paths: Sequence[str] = (),
        globs: Sequence[str] = (),
        cues: Sequence[str] = (),
        expires: float | None = None,
        confidence: float = 1.0,
        created: float = 0.0,
        touched: float | None = None,
        cue_keys: Sequence[str] | None = None,
        guards: Sequence[str] = (),
    ) -> None:
        self.id = id
        self.text = text
        self.paths = paths
        self.globs = globs
        self.cues = cues
        self.guards = guards
        self.expires = expires
        self.confidence = confidence
        self.created = created
        self.touched = touched  # when it was last accepted, confirmed or changed
        self._cue_keys = cue_keys  # the hook's cache has them ready
        # `Circumstances` sets these.
        self.is_own = False  # whether it is from the user's own store
        self.short_id = id[:SHORTEST_ID]
        self.is_disputed = False
        self.doubt = ""  # why it is in doubt, which is looked up only once it is chosen

    def as_row(self) -> list[object]:
        """Returns the arguments that make this lesson again, in a form that JSON can hold."""
        triggers = [self.paths, self.globs, self.cues]
        standing = [self.expires, self.confidence, self.created, self.touched]
        return [self.id, self.text, *triggers, *standing, self.cue_keys, self.guards]

    @property
    def cue_keys(self) -> Sequence[str]:
        """Returns its cues in the form in which they are matched."""
        if self._cue_keys is None:
            from proposals_tui.model.delivery.cues import keys_of

            self._cue_keys = keys_of(self.cues)
        return self._cue_keys

    def copy(self) -> Lesson:
        """Returns another lesson with the same attributes."""
        twin = Lesson(self.id, self.text)
        vars(twin).update(vars(self))
        return twin

    @property
    def is_tied(self) -> bool:
        """Says whether it has a trigger. A lesson without one is for any task, and comes at the start."""
        return bool(self.paths or self.globs or self.cues or self.guards)

    @property
    def only_excludes(self) -> bool:
        """Says whether all of its triggers are globs with a `!`, so that nothing brings it."""
        excludes = [glob.lstrip().startswith("!") for glob in self.globs]
        return bool(excludes) and all(excludes) and not (self.paths or self.cues or self.guards)

    @property
    def as_given(self) -> str:
        """Returns the line that an agent reads."""
        if self.doubt:
            return f"{self.without_doubt} (This lesson is in doubt: {self.doubt}. Check it first.)"
        return self.without_doubt

    @property
    def without_doubt(self) -> str:
        """Returns the line that counts against a reply's room, so that a doubt pushes no lesson out."""
        whose = f"{USERS_OWN} " if self.is_own else ""
        line = f"- [{_printable(self.short_id)}] {whose}{self.text}"
        return f"{line} {DISPUTED}" if self.is_disputed else line

    def with_doubt(self, reason: str) -> Lesson:
        doubted = self.copy()
        doubted.doubt = reason
        return doubted

    def has_expired(self, now: float) -> bool:
        """Says whether its expiry has come by this time."""
        return self.expires is not None and self.expires <= now

    def strength(self, now: float) -> float:
        """Returns its confidence, which counts for half as much with every 90 days since it was touched."""
        if self.touched is None:
            return self.confidence
        weight: float = 0.5 ** (max(0.0, now - self.touched) / _HALF_LIFE_SECONDS)
        return self.confidence * max(weight, _LEAST_WEIGHT)


def _printable(short_id: str) -> str:
    """Returns the id with a question mark for each character that could end its line or begin a tag."""
    if short_id.isprintable() and "<" not in short_id:
        return short_id
    for character in set(short_id):
        if character == "<" or not character.isprintable():
            short_id = short_id.replace(character, "?")
    return short_id


def best_first(lessons: Iterable[Lesson], now: float) -> list[Lesson]:
    """Returns the lessons with the strongest first, and among equals the newest."""
    return sorted(lessons, key=lambda lesson: (-lesson.strength(now), -lesson.created))


class Circumstances:
    """What the hook takes into account beyond each learning's own line."""

    def __init__(
        self,
        disputed: Collection[str] = (),
        renames: Mapping[str, Sequence[str]] | None = None,
        longer_ids: Mapping[str, str] | None = None,
        *,
        is_own: bool = False,
    ) -> None:
        self.is_own = is_own  # whether the store is the user's own
        self.disputed = frozenset(disputed)  # ids of the lessons that a pending proposal would replace
        self.renames = renames or {}  # for a path or glob whose place is gone, what git says it became
        self.longer_ids = longer_ids or {}  # the short id, where the usual prefix would be ambiguous

    def applied_to(self, lessons: Iterable[Lesson], now: float) -> list[Lesson]:
        """Returns the lessons that the hook can give now, as it gives them, best first."""
        return best_first([self.adjusted(lesson) for lesson in lessons if not lesson.has_expired(now)], now)

    def adjusted(self, lesson: Lesson) -> Lesson:
        """Returns the lesson with its unique short id, its marks, and the paths' new names."""
        is_renamed = not self.renames.keys().isdisjoint([*lesson.paths, *lesson.globs])
        if not (self.is_own or is_renamed or lesson.id in self.disputed or lesson.id in self.longer_ids):
            return lesson
        changed = lesson.copy()
        changed.short_id = self.longer_ids.get(lesson.id, lesson.short_id)
        changed.is_own = self.is_own
        changed.is_disputed = lesson.id in self.disputed
        changed.paths = self._with_new_names(lesson.paths)
        changed.globs = self._with_new_names(lesson.globs)
        return changed

    def _with_new_names(self, places: Sequence[str]) -> list[str]:
        """Returns the paths or globs, each followed by what it was renamed to."""
        # The old name stays, since another branch or worktree may still have it.
        names = []
        for place in places:
            names += [place, *self.renames.get(place, ())]
        return names


def longer_ids(ids: Iterable[str]) -> dict[str, str]:
    """Returns a unique prefix for each id that shares its usual short id with another."""
    ordered = sorted(set(ids))
    lengths: dict[str, int] = {}
    for one, following in zip(ordered, ordered[1:], strict=False):  # noqa: RUF007
        if one[:SHORTEST_ID] != following[:SHORTEST_ID]:
            continue
        shared = SHORTEST_ID
        while shared < len(one) and one[shared] == following[shared]:
            shared += 1
        for each in (one, following):
            lengths[each] = max(lengths.get(each, 0), shared + 1)
    return {each: each[:length] for each, length in lengths.items()}
