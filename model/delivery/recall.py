"""Finding the learnings on a topic or on files, for an agent or a person who asks."""

import posixpath
from collections.abc import Mapping, Sequence

from proposals_tui.model.delivery.as_lesson import as_lesson, as_plain_text
from proposals_tui.model.delivery.choosing import about_files, cued_by, in_turns
from proposals_tui.model.delivery.cues import Words
from proposals_tui.model.delivery.lesson import Lesson
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.private_drafts import FOR_USER
from proposals_tui.model.wording.matching import TextIndex
from proposals_tui.model.wording.words import Part, word_of

MOST_PRINTED = 10
# A lesson matches if it holds this much of the query's spelling.
_MUCH_OF_THE_QUERY = 0.5
# With less, it must have one of the query's words whole, and reach one of these two.
_SOME_OF_THE_QUERY = 0.25
_SOMEWHAT_SIMILAR = 0.1
_SMALL_WORDS = frozenset(["how", "what", "why", "when", "where", "which", "who", "way"])


def recall(lessons: Mapping[Lesson, Line], query: str, files: Sequence[str]) -> dict[Lesson, Line]:
    """Returns the lessons about the files, and then those that match the query, best first.

    With neither files nor a query, it returns all of them.
    """
    if not (query.strip() or files):
        return dict(lessons)
    matching = _matching(lessons, query)
    about = _about(list(lessons), [posixpath.normpath(file) for file in files])
    tied = set(about)
    both = [lesson for lesson in matching if lesson in tied]
    return {lesson: lessons[lesson] for lesson in both + about + matching}


def _about(lessons: list[Lesson], files: Sequence[str]) -> list[Lesson]:
    """Returns the lessons that are tied to these files, or to anything in them if they are folders."""
    folders = tuple(f"{file}/" for file in files)
    inside = [
        lesson
        for lesson in lessons
        if any(place.lstrip("/").startswith(folders) for place in (*lesson.paths, *lesson.globs))
    ]
    return about_files(lessons, files) + inside


def _matching(lessons: Mapping[Lesson, Line], query: str) -> list[Lesson]:
    """Returns the lessons that bear on the query: first those with a cue in it, and then the most alike."""
    if not query.strip():
        return []
    texts = {lesson: _searched_text(line) for lesson, line in lessons.items()}
    index = TextIndex()
    for text in set(texts.values()):
        index.add(text)
    words = _telling_words(query)
    topic = " ".join(words)
    cued = set(cued_by(lessons, query))

    def matches(text: str) -> bool:
        share = index.share_held(topic, text)
        if share >= _MUCH_OF_THE_QUERY:
            return True
        is_close = share >= _SOME_OF_THE_QUERY or index.similarity(topic, text) >= _SOMEWHAT_SIMILAR
        return is_close and any(map(Words(text).has, words))

    found = [lesson for lesson, text in texts.items() if lesson in cued or matches(text)]
    return sorted(found, key=lambda lesson: (lesson not in cued, -index.similarity(topic, texts[lesson])))


def _searched_text(line: Line) -> str:
    return " ".join([line.type, line.subject, line.insight, *line.cues, *line.triggers.places])


def _telling_words(query: str) -> list[str]:
    """Returns the query's words without those that any question has, unless it has no others."""
    words = query.split()
    telling = []
    for word in words:
        bare = word.strip(".,;:!?\"'").lower()
        if bare and bare not in _SMALL_WORDS and word_of(bare).part is Part.TERM:
            telling.append(word)
    return telling or words


def as_recalled(found: Mapping[Lesson, Line]) -> list[str]:
    """Returns a line for each of the best few, with its files, and a last line that counts the rest."""
    lines = []
    printed = in_turns(list(found), MOST_PRINTED)[:MOST_PRINTED]
    for lesson in filter(printed.__contains__, found):
        text = lesson.as_given
        if places := [*lesson.paths, *lesson.globs]:
            text += f" (Files: {as_plain_text(', '.join(places))})"
        lines.append(text)
    if len(found) > MOST_PRINTED:
        lines.append(f"{len(found) - MOST_PRINTED:,} more match. Other words, or files, narrow it down.")
    return lines


def recalled_record(lesson: Lesson, line: Line) -> Record:
    """Returns the stored record, with the present names of files that have moved."""
    record, stored = dict(line.record), as_lesson(line)
    if lesson.paths != stored.paths:
        record["file_paths"] = list(lesson.paths)
    if lesson.globs != stored.globs:
        record["file_globs"] = list(lesson.globs)
    if lesson.is_own:
        record[FOR_USER] = True
    return record
