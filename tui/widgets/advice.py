"""The parts of a record's detail that judge it: its reach, its warnings and the lines that it cites."""

from collections.abc import Callable, Sequence

from rich.text import Text

from proposals_tui.model.advice.case import Caution
from proposals_tui.model.advice.cited.citations import Cite
from proposals_tui.model.advice.delivery.reach import Reach, ReachStatus
from proposals_tui.model.advice.fixes import Fix
from proposals_tui.model.advice.repeats.related import NOISE, Related, Source, likeness_in_words
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.line import Line
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, padded, safe

Keys = Callable[[Command], str]

SOURCES = {
    Source.LEARNINGS: "learning",
    Source.QUEUE: "pending",
    Source.DISCARDED: "discarded",
    Source.EXPIRED: "expired",
}
_REACH_SIGNS = {
    ReachStatus.RULE: signs.RULE,
    ReachStatus.NEVER: signs.NEVER,
    ReachStatus.FILES: signs.HAS_PLACE,
    ReachStatus.GENERAL: signs.HAS_PLACE,
    ReachStatus.BY_TASK: signs.BY_TASK,
}
_MOST_EXCERPT_LINES = 12
_LONGEST_SOURCE_LINE = 2000


def reach_sign(reach: Reach) -> signs.Sign:
    return _REACH_SIGNS[reach.status]


def reach_line(prose: Prose, reach: Reach, hint: Text = EMPTY) -> None:
    style = "warn" if reach.status is ReachStatus.NEVER else ""
    prose.add_with_hint(safe(reach.message, style), hint, prefix=Text.assemble(reach_sign(reach).glyph, " "))


def line_and_reach(prose: Prose, line: Line, reach: Reach) -> None:
    """What a change would lead to."""
    if given := agent_line(line.record):
        prose.add(given.removeprefix("- "), "accent", prefix=Text("- ", "accent"))
    reach_line(prose, reach)


def _hint(key: str, words: str) -> Text:
    return Text.assemble((key, "key"), safe(f" {words}", "muted"))


def verdict(prose: Prose, reach: Reach, warnings: Sequence[Caution], fixes: Sequence[Fix], key: Keys) -> None:
    """The reach and the warnings, each with the key that deals with it, and nothing said twice."""
    codes = {warning.code for warning in warnings}
    mending = {code: fix for fix in reversed(fixes) for code in fix.mends}
    hint = EMPTY
    if WarningCode.UNSCOPED in codes and (fix := mending.get(WarningCode.UNSCOPED)):
        hint = _hint(key(Command.FIX), fix.hint)
    if WarningCode.RULE_DIFFERS not in codes:
        reach_line(prose, reach, _hint(key(Command.OPEN), "opens it") if reach.rule else hint)
    told = {WarningCode.UNSEEN} | ({WarningCode.UNSCOPED} if hint else set())
    for warning in (warning for warning in warnings if warning.code not in told):
        if warning.other or warning.passage:
            hint = _hint(key(Command.COMPARE), "compares")
        elif warning.code in mending:
            hint = _hint(key(Command.FIX), mending[warning.code].hint)
        elif warning.code in (WarningCode.RULE_DIFFERS, WarningCode.STALE_CITATION):
            hint = _hint(key(Command.OPEN), "opens it")
        else:
            hint = _hint(key(Command.EDIT), "edits") if warning.code is WarningCode.STEERING else EMPTY
        sign = Text.assemble(signs.of_warning(warning.code), " ")
        prose.add_with_hint(safe(warning.message, "warn"), hint, prefix=sign)
        if warning.passage and warning.passage.conflict:
            quote = padded(safe(mask(warning.passage.passage.text), "muted"), prose.width - 4)
            prose.lines.append(Text.assemble(("  │ ", "frame"), quote))


def source_line(text: str) -> Text:
    return safe(mask(text[:_LONGEST_SOURCE_LINE]).expandtabs(4), joiners=False)


def excerpt(prose: Prose, cite: Cite, numbered: Sequence[tuple[int, str]], *, named: bool) -> None:
    """As many of the cited lines, and then of those around them, as are in view."""
    room = min(prose.room - named, _MOST_EXCERPT_LINES)
    if not cite.line or room < 1 or not numbered:
        return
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


def worth_listing(related: Sequence[Related], warnings: Sequence[Caution]) -> list[Related]:
    """Those that a warning names, in its order, and then the others that are more than noise."""
    named = {warning.other: at for at, warning in reversed(list(enumerate(warnings)))}
    listed = [one for one in related if one.line in named or one.conflict or one.score >= NOISE]
    return sorted(listed, key=lambda one: named.get(one.line, len(warnings)))


def how_related(one: Related) -> str:
    return "may conflict" if one.conflict else likeness_in_words(one.score)


def related_lines(prose: Prose, related: Sequence[Related], warnings: Sequence[Caution]) -> None:
    named = {warning.other for warning in warnings}
    for one in [one for one in worth_listing(related, warnings) if one.line not in named][:2]:
        words = f"{how_related(one)}, {SOURCES[one.source]}: {one.line.headline}"
        prose.lines.append(
            padded(Text.assemble(("Related  ", "key"), safe(words[:400], "muted")), prose.width)
        )
