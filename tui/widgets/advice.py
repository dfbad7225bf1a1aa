"""The parts of a card that judge its lesson: its doubts, when agents get it, and the lines that it cites."""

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
from proposals_tui.model.records.guards import before_it
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import listed
from proposals_tui.model.safety.secrets import mask
from proposals_tui.model.wording.disagreement import Conflict
from proposals_tui.store.advice.advisor import Advice
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.widgets.doubts import NOT_IN_THE_CODE, of_warning
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, joined, padded, safe, wrapped

Keys = Callable[[Command], str]

SOURCES = {
    Source.LEARNINGS: "learning",
    Source.QUEUE: "pending",
    Source.DISCARDED: "discarded",
    Source.EXPIRED: "expired",
    Source.MINE: "yours",
}
# "When" tells of the first two. A correction stands beside the learning that it replaces.
_TOLD_OTHERWISE = (WarningCode.UNSEEN, WarningCode.UNSCOPED, WarningCode.REPLACES)
_LONGEST_SOURCE_LINE = 2000
_MOST_LINES_ABOVE = 3
_BELOW_FOR_EACH_ABOVE = 7  # a cited line mostly opens a block, and the proof is in its body
_MOST_QUOTED_LINES, _ROOM_FOR_EACH_QUOTED_LINE = 4, 7


def when(prose: Prose, reach: Reach, readers: Readers, key: Keys) -> str:
    """Writes when agents will get the record, with a key where one helps, and returns that sentence."""
    hint = EMPTY
    if reach.rule:
        hint = _hint(key(Command.OPEN), "opens it")
    elif not (readers.found or readers.of_user) and reach.status is not ReachStatus.NEVER:
        reach = reach._replace(message="No agent reads these yet.")
        hint = _hint(key(Command.SET_UP), "connects one")
    prose.field("When", reach.message, "warn" if reach.status is ReachStatus.NEVER else "", hint)
    return reach.message


def _hint(key: str, words: str) -> Text:
    return Text.assemble((key, "key"), safe(f" {words}", "muted"))


def _key_for_warning(warning: Caution, mends: Mends) -> tuple[Command, str] | None:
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
        return Command.EXTEND, "renews it"
    if warning.code in mends.solves and not mends.is_pending:
        return Command.FIX, "mends it"
    if warning.code in (WarningCode.RULE_DIFFERS, WarningCode.STALE_CITATION):
        return Command.OPEN, "opens it"
    if warning.code in (WarningCode.STEERING, WarningCode.NO_INSIGHT, WarningCode.OVERRIDDEN):
        return Command.EDIT, "edits"
    return None


def doubt_lines(
    prose: Prose, warnings: Sequence[Caution], unknown_names: Sequence[str], mends: Mends, key: Keys
) -> None:
    """Writes each doubt with the key that deals with it, and the start of the text that it rests on."""
    if unknown_names:
        prose.field("Doubt", not_in_the_code(unknown_names), NOT_IN_THE_CODE.style)
    for warning in sorted(warnings, key=lambda one: not of_warning(one).is_grave):
        if warning.code in _TOLD_OTHERWISE:
            continue
        offer = _key_for_warning(warning, mends)
        message = warning.message
        if warning.code in mends.solves:
            message = message.replace(" Redact it.", " It is taken out." if mends.is_pending else "")
        prose.field(
            "Doubt", message, of_warning(warning).style, _hint(key(offer[0]), offer[1]) if offer else EMPTY
        )
        if warning.opinion and warning.opinion.quote:
            quote = warning.opinion.quote
            _quote(prose, f"{quote.path.rpartition('/')[2]}:{quote.line}  {' '.join(quote.text.split())}")
        elif warning.passage and warning.passage.conflict:
            _quote(prose, warning.passage.passage.text)
        elif warning.other and warning.code is not WarningCode.DUPLICATE:
            _quote(prose, warning.other.insight)


def not_in_the_code(names: Sequence[str]) -> str:
    return f"The project's code never mentions {listed(names)}."


def sound_opinion(prose: Prose, advice: Advice, mends: Mends, key: Keys) -> None:
    """Writes that an agent found nothing wrong, and for a learning the line that it would lead with."""
    if not (advice.view and advice.opinion) or advice.opinion.doubts:
        return
    if mends.suggested and not mends.is_pending:
        prose.field("Opinion", advice.view.message, hint=_hint(key(Command.FIX), "starts it with this"))
        _quote(prose, mends.suggested)
    else:
        prose.field("Opinion", advice.view.message)


def suggested_guards(prose: Prose, line: Line, advice: Advice, key: Keys) -> None:
    """Writes the guards that an opinion suggests and the record lacks. No mend adds them."""
    guards = [guard for guard in advice.opinion.guards if guard not in line.guards] if advice.opinion else []
    if guards:
        hint = _hint(f"{key(Command.MARK)} {key(Command.FIX)}", "offers that")
        prose.field("Opinion", f"It could stop an agent {before_it(guards)}.", hint=hint)


def _quote(prose: Prose, text: str) -> None:
    """Writes the start of another text: one line of it on a short card, and more on a tall one."""
    if not text:
        return
    start = Text.assemble(" " * prose.indent, ("│ ", "frame"))
    width = prose.width - start.cell_len
    most = max(1, min(_MOST_QUOTED_LINES, prose.room // _ROOM_FOR_EACH_QUOTED_LINE))
    lines = wrapped(safe(mask(text[:_LONGEST_SOURCE_LINE])[: width * (most + 1)], "muted"), width)
    if len(lines) > most:
        lines[most - 1 :] = [padded(joined(lines[most - 1 :], " "), width)]
    prose.lines += [Text.assemble(start, line) for line in lines]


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
    numbered = [one for one in numbered if one[0] >= first - _MOST_LINES_ABOVE]
    nearest = sorted(
        numbered, key=lambda one: max((first - one[0]) * _BELOW_FOR_EACH_ABOVE, one[0] - last, 0)
    )
    shown = sorted(nearest[:room])
    indent = min((len(text) - len(text.lstrip()) for _, text in shown if text.strip()), default=0)
    if named:
        prose.lines.append(padded(safe(f"    {cite.path}", "muted"), prose.width))
    for number, text in shown:
        pointer, gutter_style, code_style = " ", "frame", "muted"
        if first <= number <= last:
            pointer, gutter_style, code_style = "▸", "muted", ""
        gutter = f"  {pointer} {number:>{len(str(shown[-1][0]))}}  "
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
            return of_warning(self.warning).words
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
