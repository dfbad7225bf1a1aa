"""The lines around the list and the detail: header, tab strip, message and footer."""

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
_FOOTER_WORDS = {PROBLEMS: {"note": "discard"}}
_ALWAYS = (Command.HELP, Command.QUIT)


def short_path(path: Path) -> str:
    home = Path("~").expanduser()
    return str("~" / path.relative_to(home)) if path.is_relative_to(home) else str(path)


def _tab(label: Text, current: bool, style: str = "") -> Text:
    return Text.assemble(" ", label, " ", style="tab" if current else style)


def _wave(run: Run, *, with_total: bool) -> str:
    if not run.wave:
        return ""
    if run.total_waves and run.wave > run.total_waves:
        return "waves done"
    return f"wave {run.wave} of {run.total_waves}" if with_total and run.total_waves else f"wave {run.wave}"


def header(context: Context, place: Place, width: int) -> list[Text]:
    opened, run = context.opened, context.opened.run
    problems = opened.health.problems

    def tabs(long: bool) -> Text:
        labels = {
            page: f"{context.key(Command(page))} {page.title()}"
            if long or page == place
            else context.key(Command(page))
            for page in RECORD_PAGES
        }
        if warned := len(opened.attention.warnings):
            labels[Place.LEARNINGS] += f" {signs.OTHER_WARNING.glyph[0]}{warned}"
        if problems or place == PROBLEMS:
            labels[PROBLEMS] = f"{context.key(Command.PROBLEMS)} {counted(problems, 'problem')}"
        styles = {page: "warn" if page == PROBLEMS else "muted" for page in labels}
        return Text.assemble(
            *(clickable(_tab(Text(labels[p]), p == place, styles[p]), Command(p)) for p in labels)
        )

    name = safe(f" {opened.project.root.name or '/'}{' (demo)' * opened.demo}", "title")
    path = name if opened.demo else safe(f" {short_path(opened.project.root)}", "title")
    session = safe(run.session if run.active else "", "muted")
    wave = Text(_wave(run, with_total=True), "accent")
    lefts = [joined(parts) for parts in ([path, session, wave], [name, session, wave], [name, wave])]
    right = first_that_fits(width - lefts[-1].cell_len - 1, tabs(True), tabs(False))
    tight = joined([name, Text(_wave(run, with_total=False), "accent")], " ")
    return [
        spread(
            clickable(first_that_fits(width - right.cell_len - 1, *lefts, tight, name), Command.PROJECTS),
            right,
            width,
        )
    ]


def gauge(listing: Listing[Any], *, words: bool) -> Text:
    """A histogram of confidence in tenths, with a bar where the threshold stands."""
    tenths: Counter[int] = Counter()
    for value, count in listing.confidences.items():
        tenths[min(9, max(0, round(value * 100) // 10))] += count
    tallest, cut = max(tenths.values(), default=1), min(9, round(listing.threshold * 100) // 10)
    label = f"{'confidence ' * words}≥ {listing.threshold:.2f} "
    text = Text.assemble((label, "warn" if listing.threshold else "muted"))
    for tenth in range(10):
        if tenth == cut:
            text.append("┃", "warn" if listing.threshold else "frame")
        bar = BARS[1 + round(6 * tenths[tenth] / tallest)] if tenths[tenth] else BARS[0]
        text.append(bar, "accent" if tenths[tenth] and tenth >= cut else "frame")
    return text.append(" ")


def _tabs(page: Page[Any], width: int) -> Text:
    """Short of room, the other tabs lose their counts and margins, and then the farthest go."""
    listing = page.listing

    def label(at: int, tight: bool) -> Text:
        tab = listing.tabs[at]
        if tight and tab != listing.tab:
            return clickable(Text.assemble(page.tab_label(tab, short=True), " "), Command.SELECT_TAB, at)
        text = _tab(page.tab_label(tab), tab == listing.tab)
        return clickable(Text.assemble(text, " " * tight), Command.SELECT_TAB, at)

    current, count = listing.tabs.index(listing.tab), len(listing.tabs)
    near = range(max(0, current - width // 3), min(count, current + width // 3))
    labels = {at: label(at, False) for at in near}
    if sum(one.cell_len for one in labels.values()) > width:
        labels = {at: label(at, True) for at in near}
        while len(labels) > 1 and sum(one.cell_len for one in labels.values()) > width - 2 * (
            len(labels) < count
        ):
            del labels[max(labels, key=lambda at: abs(at - current))]
    return Text.assemble("" if 0 in labels else "‹", *labels.values(), "" if count - 1 in labels else "›")


def strip(page: Page[Any], width: int) -> list[Text]:
    """The tabs, with the gauge beside them or else below; then the page's notices."""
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
    if asking := page.context.asking:
        seconds = time.monotonic() - asking.began
        doing = f"{asking.name} is reading {counted(len(asking.lines), 'lesson')}… {seconds:.0f} s"
        notices.append(
            safe(f"{signs.DOUBTED.glyph[0]} {doing} · {page.context.key(Command.OPINION)} stops", "accent")
        )
    return lines + [Text.assemble(" ", padded(notice, width - 1)) for notice in notices]


def message(context: Context, width: int) -> list[Text]:
    text, tone, _ = context.message
    sign = "✗ " if tone == "bad" else ""
    lines = wrapped(safe(sign + text, tone), width - 2) if text else [EMPTY]
    return [Text.assemble(" ", line) for line in lines[:_MESSAGE_LINES]]


def footer(page: Page[Any], width: int) -> list[Text]:
    """As many of the page's hints as fit. Help and quit always stay."""
    context, hints = page.context, []
    commands = dict.fromkeys([*(one for one in page.hints() if one not in _ALWAYS), *_ALWAYS])
    bindings = (context.keymap.by_id[command] for command in commands)
    for word, group in groupby((one for one in bindings if one.keys), lambda one: one.footer):
        word = _FOOTER_WORDS.get(page.place, {}).get(
            word, "group" if word == "wave" and page.place != REVIEW else word
        )
        ids = [binding.id for binding in group]
        keys = [clickable(Text(context.key(id_), "key"), id_) for id_ in ids]
        hints.append(Text.assemble(joined(keys, " "), clickable(Text(f" {word}", "muted"), ids[-1])))
    while len(hints) > 2 and sum(hint.cell_len + 2 for hint in hints) > width + 1:
        del hints[-3]
    return [Text.assemble(" ", joined(hints, "  "))]
