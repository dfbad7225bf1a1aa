"""What can be told from the record of an imported note."""

import re

from proposals_tui.model.records.line import Line

IMPORTED_WAVE = "imported"
HEADING_SEPARATOR = " › "
SUMMARY_LABEL = "Summary: "
_ORIGIN = re.compile(r"From .+?(?=, under “|\.(?: |$))")
_FROM_CLAUDE = re.compile(r"From Claude's note (.+?\.md)\b")


def evidence_less_origin(line: Line) -> str:
    """Returns the evidence without the name of the file that a note came from, which it is not about."""
    origin = _ORIGIN.match(line.evidence)
    if origin and line.wave == IMPORTED_WAVE:
        return line.evidence[origin.end() :]
    return line.evidence


def claudes_note(line: Line) -> str | None:
    """Returns the name of the file that an imported proposal came from, if Claude loads that."""
    origin = _FROM_CLAUDE.match(line.evidence)
    if origin and line.wave == IMPORTED_WAVE:
        return origin[1]
    return None


def repeats_subject(line: Line) -> bool:
    """Returns whether the subject is only an excerpt of the insight, as an imported note's often is."""
    return _from_the_subject_on(line) is not None


def row_text(line: Line) -> str:
    """Returns the text for a record's row in a list, which the caller cuts to its width.

    That is the headline, but for an imported note, whose subject says too little, it is the lesson.
    """
    is_imported = line.wave == IMPORTED_WAVE
    if not line.subject or not (is_imported or line.subject.endswith("…")):
        return line.headline
    if lesson := _from_the_subject_on(line):
        return lesson
    if is_imported:
        return f"{line.subject}: {line.insight}"
    return line.headline


def _from_the_subject_on(line: Line) -> str | None:
    """Returns the insight from where it repeats the subject, which leaves out a note's outer headings."""
    insight = line.insight.replace("**", "")
    excerpt = line.subject.rstrip("…")
    if insight.startswith(excerpt):
        return insight
    _heading, label, rest = insight.partition(SUMMARY_LABEL + excerpt)
    if label:
        return excerpt + rest
    start = insight.find(HEADING_SEPARATOR + excerpt)
    if start < 0:
        return None
    return "…" + insight[start:]
