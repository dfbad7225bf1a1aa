"""The menu of actions: all that applies here, each with its key, to search and to run."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial
from typing import Any

from proposals_tui.model.codes import State
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.dialogs.picker import Choice, Picker
from proposals_tui.tui.input.bindings import key_label
from proposals_tui.tui.input.commands import Command as C
from proposals_tui.tui.input.commands import Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.replies import Later, Request

# Whatever no group names comes under the last.
_GROUPS = {
    "Decide": (
        *(C.ACCEPT, C.ACCEPT_AS_WRITTEN, C.DISCARD, C.DISCARD_WITH_NOTE, C.RETIRE_DISPUTED),
        *(C.KEEP, C.RETIRE, C.RESTORE, C.TAKE_BACK, C.REPAIR, C.UNDO),
    ),
    "Look closer": (C.OPEN, C.COMPARE, C.PREVIEW, C.ZOOM, C.OPINION, C.STATS),
    "Change": (C.EDIT, C.MINE, C.ADD, C.FIX, C.EDIT_OUTSIDE, C.REDACT, C.CONFIRM, C.CONTRADICT, C.EXTEND),
    "Filter": (C.RAISE_THRESHOLD, C.LOWER_THRESHOLD, C.RESET_THRESHOLD, C.SEARCH, C.TYPE, C.ORDER),
    "Many at once": (
        C.MARK,
        C.MARK_ALL,
        C.ACCEPT_SHOWN,
        C.DISCARD_SHOWN,
        C.DISCARD_BELOW,
        C.RECOVER,
        C.KEEP_ALL,
    ),
    "Project": (C.SET_UP, C.EXPORT, C.PROJECTS, C.THEME, C.QUIT),
    "Get around": (),
}


class ActionMenu(Picker):
    def __init__(self, page: Page[Any], perform: Callable[[C], Reply]) -> None:
        self._perform = perform
        super().__init__(page.context, "Menu", list(self._actions(page)))

    def _actions(self, page: Page[Any]) -> Iterator[Choice]:
        idle = _idle_commands(page)
        rest = {one.id: one for one in page.context.keymap.at(page.place) if one.id not in idle}
        for group, commands in _GROUPS.items():
            for command in commands or list(rest):
                if binding := rest.pop(command, None):
                    keys = tuple(map(key_label, binding.keys))
                    yield Choice(binding.help, "", partial(self._run, command), keys, group, also=command)

    def _run(self, command: C) -> Reply:
        """Runs the action as its key would, if the person has picked it. Stray input gets a question."""
        reply = self._perform(command)
        return reply if self.has_picked and not self.context.is_in_burst else _asking_first(reply)

    def keys(self) -> Mapping[str, Handler]:
        closing = () if self.field.value else self.context.keymap.by_id[C.HELP].keys
        return {**dict.fromkeys(closing, self.close), **super().keys()}


def _asking_first(reply: Reply) -> Reply:
    """Returns the reply with a question before any change."""
    if isinstance(reply, Later):
        return reply._replace(then=lambda: _asking_first(reply.then()))
    if isinstance(reply, Request):
        return reply._replace(ask=True)
    return reply


def _idle_commands(page: Page[Any]) -> set[C]:
    """Returns the commands that would do nothing, on this row of this page. Their keys still say why."""
    opened, listing, row = page.opened, page.listing, page.listing.current
    snapshot, line = opened.snapshot, row and row.line
    is_pending = bool(line and snapshot.is_pending(line))
    is_stored = bool(line and line in snapshot.learnings.named(line.id))
    mends = opened.advice.mends(line) if line and (is_pending or is_stored) else None
    needs: dict[tuple[C, ...], object] = {
        (C.HELP, C.PALETTE, C(page.place)): False,
        (C.ZOOM,): row and page.raw_line(row),
        (C.OPEN, C.TAKE_BACK, C.SCROLL_DOWN, C.SCROLL_UP, C.REPAIR): row,
        (C.MARK, C.MARK_ALL, C.ACCEPT_SHOWN, C.DISCARD_SHOWN): listing.open_shown,
        (C.DOWN, C.UP, C.FIRST, C.LAST, C.PAGE_DOWN, C.PAGE_UP, C.ORDER): len(listing.shown) > 1,
        (C.SEARCH, C.TYPE, C.STATS, C.RAISE_THRESHOLD): listing.rows,
        (C.LOWER_THRESHOLD, C.RESET_THRESHOLD): listing.threshold,
        (C.PREVIOUS_TAB, C.NEXT_TAB): len(listing.tabs) > 1,
        (C.DISCARD_BELOW,): listing.below_threshold(),
        (C.ACCEPT_AS_WRITTEN,): is_pending and mends and mends.fix,
        (C.REDACT,): mends and mends.fix.redacts,
        (C.RETIRE_DISPUTED,): line and is_pending and snapshot.disputed_by(line),
        (C.EXTEND,): is_stored and line and line.expires,
        (C.MINE,): (is_pending or is_stored) and not snapshot.is_mine,
        (C.RECOVER,): opened.health.stranded,
        (C.KEEP_ALL,): opened.gaps.short_lived,
        (C.EXPORT,): snapshot.learnings.records or opened.gaps.behind,
        (C.PROBLEMS,): opened.health.problems,
    }
    if page.place is Place.PROBLEMS:
        needs[C.EDIT, C.EDIT_OUTSIDE, C.DISCARD_WITH_NOTE] = row and row.item.line
        needs[C.KEEP,] = row and row.item.alternatives
    else:
        is_live = is_pending or is_stored
        needs[C.ACCEPT, C.DISCARD, C.DISCARD_WITH_NOTE] = is_pending or listing.marked()
        needs[C.EDIT, C.EDIT_OUTSIDE, C.FIX, C.COMPARE] = is_live and row and row.open
        needs[C.RETIRE, C.CONFIRM, C.CONTRADICT] = is_stored
        needs[C.OPINION,] = listing.open_shown or page.context.asking
        needs[C.KEEP,] = line in opened.attention.warnings or listing.marked()
        needs[C.RESTORE,] = row and getattr(row.item, "state", row.item) in (State.ARCHIVED, State.LOST)
    return {command for commands, is_met in needs.items() if not is_met for command in commands}
