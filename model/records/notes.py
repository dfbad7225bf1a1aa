"""What can be told from the record of an imported note."""

import re

from proposals_tui.model.records.line import Line

IMPORTED_WAVE = "imported"
HEADING_SEPARATOR = " › "
SUMMARY_LABEL = "Summary: "
_ORIGIN = re.compile(r"From .+?(?=, under “|\.(?: |$))")
_NEAREST_HEADING = re.compile(r", under “(.+?)”\.(?: |$)")
_FROM_CLAUDE = re.compile(r"From Claude's note (.+?\.md)\b")


def without_bold(text: str) -> str:
    """Returns Markdown without its marks of bold. The stars of a glob such as `src/**/*.py` stay."""
    return re.sub(r"(`[^`]*`|/\*\*/)|\*\*", r"\1", text) if "**" in text else text


def _origin_of(line: Line) -> str:
    """Returns the start of a note's evidence, which names its file, and nothing for another record."""
    origin = _ORIGIN.match(line.evidence)
    if origin and line.wave == IMPORTED_WAVE:
        return origin[0]
    return ""


def source_file(line: Line) -> str:
    """Returns the path of the file that an imported lesson was made from, and nothing for another."""
    return _origin_of(line).removeprefix("From ").partition(" (more in ")[0]


def evidence_less_origin(line: Line) -> str:
    """Returns the evidence without the name of the file that a note came from, which it is not about."""
    return line.evidence.removeprefix(_origin_of(line))


def claudes_note(line: Line) -> str | None:
    """Returns the name of the file that an imported proposal came from, if Claude loads that."""
    origin = _FROM_CLAUDE.match(line.evidence)
    if origin and line.wave == IMPORTED_WAVE:
        return origin[1]
    return None


def own_words(line: Line) -> str:
    """Returns the subject and the insight, but not the headings that a note shares with its neighbours."""
    whole = f"{line.subject}\n{line.insight}"
    under = _NEAREST_HEADING.match(evidence_less_origin(line))
    if not under:
        return whole
    heading = re.escape(without_bold(under[1]))
    headings = re.match(rf"(?:.*?{HEADING_SEPARATOR})?{heading}:? ", line.insight)
    if not headings:
        return whole
    return line.insight[headings.end() :]


def are_neighbours(one: Line, other: Line) -> bool:
    """Returns whether both records are notes that one import took from the same file."""
    origin = _origin_of(one)
    return bool(origin) and origin == _origin_of(other) and one.created == other.created


def repeats_subject(line: Line) -> bool:
    """Returns whether the subject is only an excerpt of the insight, as an imported note's often is."""
    is_cut_from_it = line.subject.endswith("…") and line.subject[:-1] in without_bold(line.insight)
    return is_cut_from_it or _from_the_subject_on(line) is not None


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
    insight = without_bold(line.insight)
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
