"""The parts of a record's detail that every page shows: its own text and fields."""

from collections.abc import Iterable

from rich.text import Text

from proposals_tui.model.records.fields import as_text, confidence_of, key_for, strings_of
from proposals_tui.model.records.guards import usable
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import repeats_subject
from proposals_tui.tui.widgets.drawing import Prose, joined, safe

_LONGEST_WORD = 60  # beyond this, it is a script without spaces


def title(line: Line, *more: Text) -> Text:
    """Returns the title of the card: the record's type, and then `more`."""
    return joined([safe(line.type or "no type"), *more])


def subject(prose: Prose, line: Line) -> None:
    """Writes the subject, unless it was cut from the insight, which follows whole."""
    if line.subject.endswith("…") and repeats_subject(line):
        return
    prose.add(line.subject or "(no subject)", "title")


def insight(prose: Prose, line: Line, cut: int | None = None) -> None:
    """Writes the insight, dim from the word in which it is `cut`."""
    words = line.insight
    if not (words or line.subject) and line.headline != line.id:
        words = line.headline
    if cut is not None:
        into_word = cut - words.rfind(" ", 0, cut + 1) - 1
        if into_word < _LONGEST_WORD:
            cut -= into_word
        prose.add(Text.assemble(safe(words[:cut]), safe(words[cut:], "muted")))
    elif words:
        prose.add(words)
    prose.gap()


def triggers(prose: Prose, line: Line, told_in: str = "") -> None:
    """Writes the record's files and its cues, unless the sentence `told_in` has named them all."""
    for label, values in (("Files", line.triggers.places), ("Cues", line.cues)):
        if not all(value in told_in for value in values):
            prose.field(label, ", ".join(values))


def text(prose: Prose, line: Line) -> None:
    """Writes all of the record's own text, without advice."""
    subject(prose, line)
    insight(prose, line)
    triggers(prose, line)
    prose.field("Guards", "; ".join(line.guards))
    prose.field("Evidence", line.evidence)


def other_keys(record: Record, shown: Iterable[str] = ()) -> list[tuple[str, str]]:
    """Returns every key that the detail has not shown yet, so that nothing is stored unseen."""
    texts = (key_for(record, field) for field in ("type", "subject", "insight", "evidence", "file_paths"))
    done = {*texts, *shown}
    done.update(name for name in ("file_globs", "cues") if record.get(name) == strings_of(record, name))
    if record.get("guards") == usable(strings_of(record, "guards")):
        done.add("guards")
    if confidence_of(record) is not None:
        done.add("confidence")
    return [(key, as_text(value) or "null") for key, value in record.items() if key not in done]
