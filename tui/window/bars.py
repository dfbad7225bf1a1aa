"""Draws the lines around the list and the detail: the header, the tabs, the message and the footer."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from rich.text import Text

from proposals_tui.model.records.text import counted
from proposals_tui.store.host.run import Run
from proposals_tui.tui.input.bindings import PROBLEMS, RECORD_PAGES, REVIEW
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import (
    EMPTY,
    clickable,
    first_that_fits,
    joined,
    padded,
    safe,
    spread,
    wrapped,
)

YOUR_OWN = "Your own"
_MESSAGE_LINES = 6
_LEAST_FOR_TABS = 32  # columns
_THRESHOLD_KEYS = (Command.RAISE_THRESHOLD, Command.LOWER_THRESHOLD)
_FOOTER_WORDS = {
    Command.ACCEPT: "accept",
    Command.DISCARD: "discard",
    Command.DISCARD_WITH_NOTE: "discard",
    Command.EDIT: "edit",
    Command.OPEN: "inspect",
    Command.UNDO: "undo",
    Command.RETIRE: "retire",
    Command.KEEP: "dismiss",
    Command.TAKE_BACK: "take back",
    Command.STATS: "stats",
    Command.SEARCH: "search",
    Command.REPAIR: "repair",
    Command.HELP: "menu",
}
_ON_MARKED = (Command.ACCEPT, Command.DISCARD, Command.RETIRE, Command.KEEP, Command.TAKE_BACK)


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


def _what_has_ended(run: Run) -> str:
    if not run.wave or run.wave == 1:
        return ""
    if run.total_waves and run.wave > run.total_waves:
        return "all waves have ended"
    return f"W{run.wave - 1} has ended"


def _running_wave(run: Run) -> str:
    """Returns the name of the wave that is running, or nothing."""
    is_running = run.wave and run.wave <= (run.total_waves or run.wave)
    return f"W{run.wave}" if is_running else ""


def _page_tabs(context: Context, place: Place, *, with_names: bool) -> Text:
    """Returns a tab for each page. The open page has its name even without `with_names`."""
    labels = {}
    for page in RECORD_PAGES:
        labels[page] = context.key(Command(page))
        if with_names or page == place:
            labels[page] += f" {page.title()}"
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
    project = context.opened.project
    called = YOUR_OWN if project.is_mine else project.root.name or "/"
    name = safe(f" {called}{' (demo)' if context.opened.demo else ''}", "title")
    name_and_wave = joined([name, Text(_what_has_ended(context.opened.run), "muted")])
    right = first_that_fits(
        width - name_and_wave.cell_len - 1,
        _page_tabs(context, place, with_names=True),
        _page_tabs(context, place, with_names=False),
    )
    left = first_that_fits(width - right.cell_len - 1, name_and_wave, name)
    return [spread(clickable(left, Command.PROJECTS), right, width)]


def _filters(page: Page[Any], *, short: bool) -> Text:
    """Returns the filters and the order that are in force, each with how many rows it hides."""
    listing = page.listing
    by_threshold = listing.hidden_by_threshold
    marks_hidden = len(listing.marks) - len(listing.marked())
    parts = [safe(f"/{listing.query}" if listing.query else ""), safe(listing.type or "")]
    counts = {
        "hidden": listing.hidden - by_threshold,
        "in other tabs": listing.found_elsewhere,
        "marked out of view": marks_hidden,
    }
    parts += [Text(f"{count:,} {words}", "muted") for words, count in counts.items() if count]
    if listing.order != "oldest":
        parts.append(Text(f"by {listing.order}", "muted"))
    if listing.threshold:
        parts.append(Text(f"{'' if short else 'confidence '}≥ {listing.threshold:.2f}"))
        parts.append(Text(f"{by_threshold:,} hidden", "muted"))
    if by_threshold and page.place is REVIEW:
        parts.append(_hint(page.context, [Command.DISCARD_BELOW], "discards" if short else "discards those"))
    return joined(parts)


def _width_of(labels: dict[int, Text]) -> int:
    return sum(label.cell_len for label in labels.values())


def _tabs(page: Page[Any], width: int) -> Text:
    """Returns the page's tabs. Short of room, the others lose their counts, and then the farthest go."""
    listing = page.listing
    current, count = listing.tabs.index(listing.tab), len(listing.tabs)
    running = _running_wave(page.opened.run) if page.place is REVIEW else ""

    def full_label(at: int) -> Text:
        label = page.tab_label(listing.tabs[at])
        if running and listing.tabs[at] == running:
            label.append(", running")
        return _tab(label, at == current, "muted")

    def tight_label(at: int) -> Text:
        if at == current:
            return Text.assemble(full_label(at), " ")
        return Text.assemble(page.tab_label(listing.tabs[at], short=True), " ", style="muted")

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
    tabs = Text.assemble(*parts)
    if running and running not in listing.tabs and not listing.threshold:
        return first_that_fits(width, tabs + Text(f" {running} running ", "muted"), tabs)
    return tabs


def strip(page: Page[Any], width: int) -> list[Text]:
    """Returns the tabs, with the filters beside them or else below, and then the page's notices."""
    choices = _filters(page, short=False), _filters(page, short=True)
    beside_filters = width - choices[-1].cell_len - 2 if choices[-1] else width
    tabs = _tabs(page, beside_filters if beside_filters >= _LEAST_FOR_TABS else width)
    room = width - tabs.cell_len - 2
    filters = first_that_fits(room, *choices)
    if filters.cell_len <= max(0, room):
        lines = [spread(tabs, filters + Text(" ") if filters else EMPTY, width)]
    else:
        lines = [padded(tabs, width), Text(" ") + padded(first_that_fits(width - 1, *choices), width - 1)]
    notices = [*page.notices(width - 1)]
    asking = page.context.asking
    if asking:
        seconds = time.monotonic() - asking.began
        doing = f"{asking.doing}… {seconds:.0f} s"
        stop_key = page.context.key(Command.OPINION)
        notices.append(safe(f"{doing} · {stop_key} stops"))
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


def _hint(context: Context, commands: Sequence[Command], words: str) -> Text:
    """Returns the commands' keys and then the words, or nothing if none of them has a key."""
    bound = [command for command in commands if context.keymap.by_id[command].keys]
    if not bound:
        return EMPTY
    keys = joined((clickable(Text(context.key(command), "key"), command) for command in bound), " ")
    return Text.assemble(keys, clickable(Text(f" {words}", "muted"), bound[-1]))


def footer(page: Page[Any], width: int) -> list[Text]:
    """Returns as many of the page's keys as fit. The confidence keys and the menu always stay."""
    context = page.context
    marked = len(page.listing.marked())
    commands = [command for command in page.footer if not marked or command in _ON_MARKED]
    own = [_hint(context, [command], _FOOTER_WORDS[command]) for command in commands]
    if marked:
        own = [hint + Text(f" {marked:,} marked", "accent") for hint in own if hint]
        own.append(Text.assemble(("Esc", "key"), (" unmark", "muted")))
    always = [_hint(context, [Command.HELP], _FOOTER_WORDS[Command.HELP])]
    if page.place in RECORD_PAGES:
        always.insert(0, _hint(context, _THRESHOLD_KEYS, "confidence"))
    while own and sum(hint.cell_len + 2 for hint in own + always) > width + 1:
        own.pop()
    return [Text.assemble(" ", joined(own + always, "  "))]
