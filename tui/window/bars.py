"""Draws the lines around the list and the detail: the header, the tabs, the message and the footer."""

import time
from collections import Counter
from itertools import groupby
from pathlib import Path
from typing import Any

from rich.text import Text

from proposals_tui.model.records.text import counted
from proposals_tui.store.host.run import Run
from proposals_tui.tui.input.bindings import PROBLEMS, RECORD_PAGES, REVIEW
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Listing
from proposals_tui.tui.widgets import signs
from proposals_tui.tui.widgets.drawing import (
    BARS,
    EMPTY,
    clickable,
    first_that_fits,
    joined,
    padded,
    safe,
    spread,
    wrapped,
)

_MESSAGE_LINES = 6
# The footer's words that differ from Review's on another page.
_FOOTER_WORDS = {(PROBLEMS, "note"): "discard"}
_ALWAYS = (Command.HELP, Command.QUIT)


def short_path(path: Path) -> str:
    """Returns the path with ~ in place of the home folder."""
    home = Path("~").expanduser()
    if path.is_relative_to(home):
        return str("~" / path.relative_to(home))
    return str(path)


def _tab(label: Text, is_current: bool, style: str = "") -> Text:
    if is_current:
        style = "tab"
    return Text.assemble(" ", label, " ", style=style)


def _wave(run: Run, *, with_total: bool) -> str:
    if not run.wave:
        return ""
    if run.total_waves and run.wave > run.total_waves:
        return "waves done"
    if with_total and run.total_waves:
        return f"wave {run.wave} of {run.total_waves}"
    return f"wave {run.wave}"


def _page_tabs(context: Context, place: Place, *, with_names: bool) -> Text:
    """Returns a tab for each page. The open page has its name even without `with_names`."""
    labels = {}
    for page in RECORD_PAGES:
        labels[page] = context.key(Command(page))
        if with_names or page == place:
            labels[page] += f" {page.title()}"
    warned = len(context.opened.attention.warnings)
    if warned:
        labels[Place.LEARNINGS] += f" {signs.OTHER_WARNING.glyph[0]}{warned}"
    problems = context.opened.health.problems
    if problems or place == PROBLEMS:
        labels[PROBLEMS] = f"{context.key(Command.PROBLEMS)} {counted(problems, 'problem')}"
    tabs = []
    for page, label in labels.items():
        style = "warn" if page == PROBLEMS else "muted"
        tabs.append(clickable(_tab(Text(label), page == place, style), Command(page)))
    return Text.assemble(*tabs)


def header(context: Context, place: Place, width: int) -> list[Text]:
    """Returns the top line: the project and its run on the left, and the pages on the right."""
    root, run = context.opened.project.root, context.opened.run
    if context.opened.demo:
        name = path = safe(f" {root.name} (demo)", "title")
    else:
        name = safe(f" {root.name or '/'}", "title")
        path = safe(f" {short_path(root)}", "title")
    session = EMPTY
    if run.active:
        session = safe(run.session, "muted")
    wave = Text(_wave(run, with_total=True), "accent")
    short_wave = Text(_wave(run, with_total=False), "accent")
    name_and_wave = joined([name, wave])
    right = first_that_fits(
        width - name_and_wave.cell_len - 1,
        _page_tabs(context, place, with_names=True),
        _page_tabs(context, place, with_names=False),
    )
    left = first_that_fits(
        width - right.cell_len - 1,
        joined([path, session, wave]),
        joined([name, session, wave]),
        name_and_wave,
        joined([name, short_wave], " "),
        name,
    )
    return [spread(clickable(left, Command.PROJECTS), right, width)]


def _tenth_of(confidence: float) -> int:
    return min(9, max(0, round(confidence * 100) // 10))


def gauge(listing: Listing[Any], *, words: bool) -> Text:
    """Returns a histogram of confidence in tenths, with a bar where the threshold stands."""
    tenths: Counter[int] = Counter()
    for confidence, count in listing.confidences.items():
        tenths[_tenth_of(confidence)] += count
    tallest = max(tenths.values(), default=1)
    cut = _tenth_of(listing.threshold)
    label = f"≥ {listing.threshold:.2f} "
    if words:
        label = f"confidence {label}"
    label_style, cut_style = "muted", "frame"
    if listing.threshold:
        label_style = cut_style = "warn"
    text = Text.assemble((label, label_style))
    for tenth in range(10):
        if tenth == cut:
            text.append("┃", cut_style)
        if tenths[tenth]:
            bar = BARS[1 + round(6 * tenths[tenth] / tallest)]
            style = "accent" if tenth >= cut else "frame"
            text.append(bar, style)
        else:
            text.append(BARS[0], "frame")
    return text.append(" ")


def _width_of(labels: dict[int, Text]) -> int:
    return sum(label.cell_len for label in labels.values())


def _tabs(page: Page[Any], width: int) -> Text:
    """Returns the page's tabs. Short of room, the others lose their counts, and then the farthest go."""
    listing = page.listing
    current, count = listing.tabs.index(listing.tab), len(listing.tabs)

    def full_label(at: int) -> Text:
        return _tab(page.tab_label(listing.tabs[at]), at == current)

    def tight_label(at: int) -> Text:
        if at == current:
            return Text.assemble(full_label(at), " ")
        return Text.assemble(page.tab_label(listing.tabs[at], short=True), " ")

    near = range(max(0, current - width // 3), min(count, current + width // 3))
    labels = {at: full_label(at) for at in near}
    if _width_of(labels) > width:
        labels = {at: tight_label(at) for at in near}
        room = width
        if len(labels) < count or _width_of(labels) > width:
            room -= len("‹›")
        while len(labels) > 1 and _width_of(labels) > room:
            farthest = max(labels, key=lambda at: abs(at - current))
            del labels[farthest]
    parts = [clickable(Text.assemble(label), Command.SELECT_TAB, at) for at, label in labels.items()]
    if 0 not in labels:
        parts.insert(0, Text("‹"))
    if count - 1 not in labels:
        parts.append(Text("›"))
    return Text.assemble(*parts)


def strip(page: Page[Any], width: int) -> list[Text]:
    """Returns the tabs, with the gauge beside them or else below, and then the page's notices."""
    listing = page.listing
    tabs = _tabs(page, width)
    lines = [padded(tabs, width)]
    if page.place in RECORD_PAGES:
        room = width - tabs.cell_len
        meter = first_that_fits(room, gauge(listing, words=True), gauge(listing, words=False))
        if meter.cell_len <= room:
            lines = [spread(tabs, meter, width)]
        elif listing.threshold:
            lines.append(Text.assemble(" ", gauge(listing, words=True)))
    notices = [*page.notices(width - 1)]
    asking = page.context.asking
    if asking:
        seconds = time.monotonic() - asking.began
        doing = f"{asking.doing}… {seconds:.0f} s"
        stop_key = page.context.key(Command.OPINION)
        notices.append(safe(f"{signs.DOUBTED.glyph[0]} {doing} · {stop_key} stops", "accent"))
    return lines + [Text.assemble(" ", padded(notice, width - 1)) for notice in notices]


def message(context: Context, width: int) -> list[Text]:
    """Returns the latest message, wrapped, or one empty line if there is none."""
    text = context.message.text
    if not text:
        return [Text(" ")]
    if context.message.is_refusal:
        text = f"✗ {text}"
    lines = wrapped(safe(text, context.message.tone), width - 2)
    return [Text.assemble(" ", line) for line in lines[:_MESSAGE_LINES]]


def _footer_word(place: Place, word: str) -> str:
    if word == "wave" and place != REVIEW:
        return "group"
    return _FOOTER_WORDS.get((place, word), word)


def footer(page: Page[Any], width: int) -> list[Text]:
    """Returns as many of the page's hints as fit. Help and quit always stay."""
    context = page.context
    own_commands = [command for command in page.hints() if command not in _ALWAYS]
    bindings = [context.keymap.by_id[command] for command in dict.fromkeys([*own_commands, *_ALWAYS])]
    bound = [binding for binding in bindings if binding.keys]
    hints = []
    for word, group in groupby(bound, lambda binding: binding.footer):
        commands = [binding.id for binding in group]
        keys = [clickable(Text(context.key(command), "key"), command) for command in commands]
        label = clickable(Text(f" {_footer_word(page.place, word)}", "muted"), commands[-1])
        hints.append(Text.assemble(joined(keys, " "), label))
    while len(hints) > 2 and sum(hint.cell_len + 2 for hint in hints) > width + 1:
        del hints[-3]  # the last one before help and quit
    return [Text.assemble(" ", joined(hints, "  "))]
