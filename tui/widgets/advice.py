"""The parts of a record's detail that judge it: its reach, its warnings and the lines that it cites."""

from collections.abc import Callable, Sequence
from math import inf
from typing import NamedTuple

from rich.text import Text

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.delivery.reach import Reach, ReachStatus
from proposals_tui.model.advice.fixes import Mends
from proposals_tui.model.advice.opinion import Judgement
from proposals_tui.model.advice.repeats.related import NOISE, Source, likeness_in_words
from proposals_tui.model.advice.safety.secrets import mask, masked
from proposals_tui.model.advice.wording.disagreement import Conflict
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed
from proposals_tui.store.agents.lessons import text_of_lesson
from proposals_tui.store.questions.advisor import Advice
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
    by_status = {ReachStatus.RULE: signs.RULE, ReachStatus.NEVER: signs.NEVER}
    return by_status.get(reach.status, signs.BY_TASK if reach.is_rare else signs.HAS_PLACE)


def reach_line(prose: Prose, reach: Reach, hint: Text = EMPTY) -> None:
    style = "warn" if reach.status is ReachStatus.NEVER else ""
    prose.add_with_hint(safe(reach.message, style), hint, prefix=Text.assemble(reach_sign(reach).glyph, " "))


def nobody_reads(prose: Prose, key: Keys) -> None:
    hint, sign = _hint(key(Command.SET_UP), "connects an agent"), Text.assemble(signs.NEVER.glyph, " ")
    prose.add_with_hint(Text("Nobody reads these yet."), hint, prefix=sign)


def line_and_reach(prose: Prose, line: Line, reach: Reach, *, is_cut: bool) -> None:
    """What a change would lead to."""
    reach_line(prose, reach)
    if given := agent_line(line.record) if is_cut else text_of_lesson(line):
        prose.add(given.removeprefix("- "), "accent", prefix=Text("- ", "accent"))


def _hint(key: str, words: str) -> Text:
    return Text.assemble((key, "key"), safe(f" {words}", "muted"))


def key_for_warning(warning: Caution, mends: Mends) -> tuple[Command, str] | None:
    """The key that deals with it, and what that key does."""
    if warning.opinion and warning.opinion.verdict is Judgement.UNTRUE:
        return (Command.OPEN, "opens the code") if warning.opinion.quote else None
    if warning.opinion and warning.opinion.verdict is Judgement.NOT_A_LESSON:
        return (Command.DISCARD, "discards") if mends.is_pending else (Command.RETIRE, "retires")
    if warning.other or warning.passage:
        return Command.COMPARE, "compares"
    if warning.code is WarningCode.EXPIRING:
        return Command.EXTEND, "extends it"
    if warning.code in mends.solves:
        return Command.FIX, "fixes it"
    if warning.code in (WarningCode.RULE_DIFFERS, WarningCode.STALE_CITATION):
        return Command.OPEN, "opens it"
    return (Command.EDIT, "edits") if warning.code in (WarningCode.STEERING, WarningCode.NO_INSIGHT) else None


def warning_lines(prose: Prose, warnings: Sequence[Caution], mends: Mends, key: Keys) -> None:
    for warning in (one for one in warnings if one.code not in TOLD_BY_REACH):
        offer = key_for_warning(warning, mends)
        hint = _hint(key(offer[0]), offer[1]) if offer else EMPTY
        sign = Text.assemble(signs.of_warning(warning.code), " ")
        prose.add_with_hint(safe(warning.message, "warn"), hint, prefix=sign)
        if quote := warning.opinion and warning.opinion.quote:
            _quote(prose, f"{quote.path.rpartition('/')[2]}:{quote.line}  {' '.join(quote.text.split())}")
        elif warning.passage and warning.passage.conflict:
            _quote(prose, warning.passage.passage.text)
        elif warning.other and warning.code is WarningCode.SIMILAR:
            _quote(prose, warning.other.insight)


def sound_opinion(prose: Prose, view: Caution, mends: Mends, key: Keys) -> None:
    adds_paths = view.opinion and set(view.opinion.paths) & set(mends.added)
    offer = "leads with its line" if mends.suggested else "adds its files" if adds_paths else ""
    hint = _hint(key(Command.FIX), offer) if offer else EMPTY
    prose.add_with_hint(safe(view.message), hint, prefix=Text.assemble(signs.SOUND.glyph, " "))
    if mends.suggested:
        _quote(prose, mends.suggested)


def _quote(prose: Prose, text: str) -> None:
    quote = cell(mask(text[:_LONGEST_SOURCE_LINE]), prose.width - 4, "muted")
    prose.lines.append(Text.assemble(("  │ ", "frame"), quote))


def verdict(prose: Prose, reach: Reach, mends: Mends, key: Keys) -> None:
    """Whether agents will get it, and its point."""
    fix, sign = key(Command.FIX), Text.assemble(signs.BY_TASK.glyph, " ")
    stop = f"Agents stop reading at {signs.CUT.glyph[0]}"
    if reach.rule or reach.status is ReachStatus.NEVER:
        reach_line(prose, reach, _hint(key(Command.OPEN), "opens it") if reach.rule else EMPTY)
    elif mends.lead == 1:
        reach_line(prose, reach, _hint(fix, f"ties it to {listed(mends.added)}") if mends.added else EMPTY)
    elif reach.is_rare:
        hint = _hint(fix, "fixes both" if mends.added else "puts its advice first")
        prose.add_with_hint(Text(f"{stop}, and will rarely get it."), hint, prefix=sign)
    else:
        prose.add_with_hint(Text(f"{stop}, before its advice."), _hint(fix, "puts that first"), prefix=sign)


def source_line(text: str) -> Text:
    shown = safe(mask(text[:_LONGEST_SOURCE_LINE]).expandtabs(4), joiners=False)
    if len(text) > _LONGEST_SOURCE_LINE:
        shown.append(f" … cut: {len(text) - _LONGEST_SOURCE_LINE:,} more characters", "warn")
    return shown


def excerpt(prose: Prose, cite: Cite, numbered: Sequence[tuple[int, str]], most: int, *, named: bool) -> None:
    """As many of the cited lines, and then of those around them, as are in view."""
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
        is_cited = first <= number <= last
        gutter = f"{'▸' if is_cited else ' '} {number:>{len(str(shown[-1][0]))}}  "
        code = Text.assemble(source_line(text[indent:]), style="accent" if is_cited else "muted")
        prose.lines.append(padded(Text.assemble((gutter, "key" if is_cited else "frame"), code), prose.width))


class Candidate(NamedTuple):
    """Something to compare with. `source` is None for a passage, whose place is the line's subject."""

    line: Line
    source: Source | None
    score: float
    conflict: Conflict | None
    warning: Caution | None  # the first that names it

    @property
    def how(self) -> str:
        if self.warning and self.warning.opinion:
            return f"{signs.DOUBTED.glyph[0]} {self.warning.opinion.verdict}"
        if self.conflict:
            return "may conflict"
        return "same topic" if self.warning and not self.source else likeness_in_words(self.score)


def candidates(advice: Advice) -> list[Candidate]:
    """Those that a warning names, in its order, and then the others that are more than noise, best first."""
    warned = {one.passage.passage if one.passage else one.other: one for one in reversed(advice.warnings)}
    found = [Candidate(*one, warned.get(one.line)) for one in advice.related]
    named = [one.passage for one in advice.warnings if one.passage]
    for match in named or advice.passages[:1]:
        line = Line.of({"subject": match.passage.place, "insight": mask(match.passage.text)})
        found.append(Candidate(line, None, match.score, match.conflict, warned.get(match.passage)))
    worthy = (one for one in found if one.warning or one.conflict or one.score >= NOISE)
    return sorted(worthy, key=lambda one: (one.warning.code.rank if one.warning else inf, -one.score))


def closest_lines(prose: Prose, others: Sequence[Candidate]) -> None:
    """With the start of its text, unless a warning has named one already."""
    if others and not others[0].warning:
        line, source = others[0][:2]
        kind = f" ({SOURCES[source]})" if source and source is not Source.LEARNINGS else ""
        prose.lines.append(
            Text.assemble(("Closest  ", "key"), cell(masked(line).label + kind, prose.width - 9))
        )
        _quote(prose, line.insight)
