"""The screen stays open for days."""

import asyncio
import gc

import pytest
from textual.strip import Strip

from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.background import Background
from proposals_tui.tui.input.bindings import Keymap


@pytest.mark.exhaustive
def test_closed_dialogs_leave_no_drawn_lines_behind(repo, monkeypatch):
    # The background work would freeze this process's objects, and so hide them.
    monkeypatch.setattr(Background, "run", lambda _: asyncio.sleep(0))

    async def lines_kept():
        counts, app = [], ReviewApp(Project(repo.root), Settings(), Keymap(), Filter())
        async with app.run_test() as pilot:
            for _ in range(6):
                for key, screens in (("?", 2), ("escape", 1)):
                    await pilot.press(key)
                    while len(app.screen_stack) != screens:
                        await pilot.pause()
                gc.collect()
                counts.append(sum(type(one) is Strip for one in gc.get_objects()))
        return counts

    counts = asyncio.run(asyncio.wait_for(lines_kept(), 60))
    assert counts[-1] < 2 * counts[1]
