"""The parts of a record's detail that judge it: its reach, its warnings and the lines that it cites."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from rich.text import Text

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.advice.opinion import Judgement
from proposals_tui.model.advice.repeats.related import NOISE, Source, likeness_in_words
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.delivery.readers.readers import Readers
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed
from proposals_tui.model.safety.secrets import mask, masked
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.store.advice.advisor import Advice
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, cell, padded, safe

Keys = Callable[[Command], str]

SOURCES = {
    Source.LEARNINGS: "learning",
    Source.QUEUE: "pending",
    Source.DISCARDED: "discarded",
    Source.EXPIRED: "expired",
}
TOLD_BY_REACH = (WarningCode.UNSEEN, WarningCode.UNSCOPED)
_LONGEST_SOURCE_LINE = 2000


def reach_sign(reach: Reach) -> signs.Sign:
    """Returns the sign that stands before a reach."""
    if reach.status is ReachStatus.RULE:
        return signs.RULE
    if reach.status is ReachStatus.NEVER or not reach.readers:
        return signs.NEVER
    if reach.is_rare:
        return signs.BY_TASK
    return signs.HAS_PLACE


def reach_line(prose: Prose, reach: Reach, hint: Text = EMPTY) -> None:
    """Writes who gets the record and when, and then the hint."""
    style = "warn" if reach.status is ReachStatus.NEVER else ""
    prose.add_with_hint(safe(reach.message, style), hint, prefix=Text.assemble(reach_sign(reach).glyph, " "))


def lines_as_given(prose: Prose, line: Line, readers: Readers) -> None:
    """Writes the line that agents would read for this record. Where readers differ, it is the shortest."""
    texts = filter(None, (reader.text(line) for reader in readers))
    if given := min(texts, key=len, default=""):
        prose.add(given.removeprefix("- "), "accent", prefix=Text("- ", "accent"))


def _hint(key: str, words: str) -> Text:
    return Text.assemble((key, "key"), safe(f" {words}", "muted"))


def key_for_warning(warning: Caution, mends: Mends) -> tuple[Command, str] | None:
    """Returns the command that deals with the warning and words for what it does, if there is one."""
    opinion = warning.opinion
    if opinion and opinion.verdict is Judgement.UNTRUE:
        if not opinion.quote:
            return None
        return Command.OPEN, "opens the code"
    if opinion and opinion.verdict is Judgement.NOT_A_LESSON:
        if mends.is_pending:
            return Command.DISCARD, "discards"
        return Command.RETIRE, "retires"
    if warning.code is WarningCode.DISPUTED:
        return Command.REVIEW, "reviews it"
    if warning.other or warning.passage:
        return Command.COMPARE, "compares"
    if warning.code is WarningCode.EXPIRING:
        return Command.EXTEND, "extends it"
    if warning.code in mends.solves:
        return Command.FIX, "fixes it"
    if warning.code in (WarningCode.RULE_DIFFERS, WarningCode.STALE_CITATION):
        return Command.OPEN, "opens it"
    if warning.code in (WarningCode.STEERING, WarningCode.NO_INSIGHT):
        return Command.EDIT, "edits"
    return None


def warning_lines(prose: Prose, warnings: Sequence[Caution], mends: Mends, key: Keys) -> None:
    """Writes each warning with the key that deals with it, and a line of the text that it rests on."""
    for warning in warnings:
        if warning.code in TOLD_BY_REACH:
            continue
        hint = EMPTY
        if offer := key_for_warning(warning, mends):
            hint = _hint(key(offer[0]), offer[1])
        sign = Text.assemble(signs.of_warning(warning.code), " ")
        prose.add_with_hint(safe(warning.message, "warn"), hint, prefix=sign)
        if warning.opinion and warning.opinion.quote:
            quote = warning.opinion.quote
            _quote(prose, f"{quote.path.rpartition('/')[2]}:{quote.line}  {' '.join(quote.text.split())}")
        elif warning.passage and warning.passage.conflict:
            _quote(prose, warning.passage.passage.text)
        elif warning.other and warning.code in (WarningCode.SIMILAR, WarningCode.DISPUTED):
            _quote(prose, warning.other.insight)


def sound_opinion(prose: Prose, view: Caution, mends: Mends, key: Keys) -> None:
    """Writes that an agent found nothing wrong, and the line that it would lead with."""
    hint = EMPTY
    if mends.suggested:
        hint = _hint(key(Command.FIX), "starts it with this")
    prose.add_with_hint(safe(view.message), hint, prefix=Text.assemble(signs.SOUND.glyph, " "))
    if mends.suggested:
        _quote(prose, mends.suggested)


def _quote(prose: Prose, text: str) -> None:
    quote = cell(mask(text[:_LONGEST_SOURCE_LINE]), prose.width - 4, "muted")
    prose.lines.append(Text.assemble(("  │ ", "frame"), quote))


def verdict(prose: Prose, reach: Reach, readers: Readers, mends: Mends, key: Keys) -> None:
    """Writes whether agents will get the record and its advice, and what the fix would do about that."""
    fix = key(Command.FIX)
    if reach.rule:
        reach_line(prose, reach, _hint(key(Command.OPEN), "opens it"))
    elif reach.status is ReachStatus.NEVER:
        reach_line(prose, reach)
    elif not readers.found:
        hint = _hint(key(Command.SET_UP), "connects an agent")
        prose.add_with_hint(
            Text("Nobody reads these yet."), hint, prefix=Text.assemble(signs.NEVER.glyph, " ")
        )
    elif mends.lead > 1:
        _cut_before_advice(prose, reach, mends, fix)
    elif mends.added:
        reach_line(prose, reach, _hint(fix, f"ties it to {listed(mends.added)}"))
    else:
        reach_line(prose, reach)


def _cut_before_advice(prose: Prose, reach: Reach, mends: Mends, fix: str) -> None:
    """Writes that the host cuts the line before its advice."""
    sign = Text.assemble(signs.BY_TASK.glyph, " ")
    cut = signs.CUT.glyph[0]
    if len(reach.readers) > 1:
        sentence = f"The host stops at {cut}, before its advice."
    elif reach.is_rare:
        hint = _hint(fix, "fixes both" if mends.added else "puts its advice first")
        prose.add_with_hint(Text(f"Agents stop reading at {cut}, and will rarely get it."), hint, prefix=sign)
        return
    else:
        sentence = f"Agents stop reading at {cut}, before its advice."
    prose.add_with_hint(Text(sentence), _hint(fix, "puts that first"), prefix=sign)
    prose.add(reach.message, "muted", prefix=Text("  "))


def source_line(text: str) -> Text:
    """Returns a line of a file, with its secrets masked and its control characters shown."""
    shown = safe(mask(text[:_LONGEST_SOURCE_LINE]).expandtabs(4), joiners=False)
    if len(text) > _LONGEST_SOURCE_LINE:
        shown.append(f" … cut: {len(text) - _LONGEST_SOURCE_LINE:,} more characters", "warn")
    return shown


def excerpt(prose: Prose, cite: Cite, numbered: Sequence[tuple[int, str]], most: int, *, named: bool) -> None:
    """Writes as many of the cited lines, and then of those around them, as there is room for."""
    if not cite.line or not numbered:
        return
    room = max(1, min(prose.room - named, most))
    first, last = cite.line, cite.end or cite.line
    nearest = sorted(numbered, key=lambda one: (max(first - one[0], one[0] - last, 0), one[0]))
    shown = sorted(nearest[:room])
    indent = min((len(text) - len(text.lstrip()) for _, text in shown if text.strip()), default=0)
    if named:
        prose.lines.append(padded(safe(f"  {cite.path}", "muted"), prose.width))
    for number, text in shown:
        pointer, gutter_style, code_style = " ", "frame", "muted"
        if first <= number <= last:
            pointer, gutter_style, code_style = "▸", "key", "accent"
        gutter = f"{pointer} {number:>{len(str(shown[-1][0]))}}  "
        code = Text.assemble(source_line(text[indent:]), style=code_style)
        prose.lines.append(padded(Text.assemble((gutter, gutter_style), code), prose.width))


class Candidate(NamedTuple):
    """Something to compare with. `source` is None for a passage, whose place is the line's subject."""

    line: Line
    source: Source | None
    score: float
    conflict: Conflict | None
    warning: Caution | None  # the first that names it

    @property
    def how(self) -> str:
        """Returns a few words on how it relates to the record under review."""
        if self.warning and self.warning.opinion:
            return f"{signs.DOUBTED.glyph[0]} {self.warning.opinion.verdict}"
        if self.conflict:
            return "may conflict"
        if self.warning and not self.source:
            return "same topic"
        return likeness_in_words(self.score)


def candidates(advice: Advice) -> list[Candidate]:
    """Returns what to compare with: first what a warning names, and then what is more than noise."""
    warned: dict[object, Caution] = {}
    for warning in advice.warnings:
        warned.setdefault(warning.passage.passage if warning.passage else warning.other, warning)
    found = [Candidate(*one, warned.get(one.line)) for one in advice.related]
    named = [one.passage for one in advice.warnings if one.passage]
    for match in named or advice.passages[:1]:
        line = Line.of({"subject": match.passage.place, "insight": mask(match.passage.text)})
        found.append(Candidate(line, None, match.score, match.conflict, warned.get(match.passage)))
    worthy = (one for one in found if one.warning or one.conflict or one.score >= NOISE)
    return sorted(worthy, key=lambda one: (one.warning.code.rank if one.warning else inf, -one.score))


def closest_lines(prose: Prose, others: Sequence[Candidate]) -> None:
    """Writes the closest record's name and the start of its text, unless a warning has named one already."""
    if not others or others[0].warning:
        return
    line, source = others[0][:2]
    name = masked(line).label
    if source and source is not Source.LEARNINGS:
        name += f" ({SOURCES[source]})"
    prose.lines.append(Text.assemble(("Closest  ", "key"), cell(name, prose.width - 9)))
    _quote(prose, line.insight)
