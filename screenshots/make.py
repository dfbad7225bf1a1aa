"""Draw the SVGs in this folder again, from the real app on the demo project."""

import asyncio
import os
import re
import tempfile
from pathlib import Path

from proposals_tui.model.codes import Via
from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.demo.shop import demo_project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.input.bindings import Keymap

WIDE, SIDE_PANE = (118, 30), (50, 20)
SCENES = {
    "review": ((136, 27), "dark", "]adadjj"),
    "compare": (WIDE, "dark", "c"),
    "edit": (WIDE, "light", "je"),
    "learnings": (WIDE, "light", "2"),
    "history": (WIDE, "dark", "cmaRada3"),
    "problems": (WIDE, "dark", "!r"),
    "side-pane": (SIDE_PANE, "dark", "jj"),
}


async def picture(size, theme, keys):
    with demo_project() as root:
        app = ReviewApp(Project(root, via=Via.TUI), Settings(theme=theme), Keymap(), Filter(), demo=True)
        async with app.run_test(size=size) as pilot:
            await pilot.press(*keys)
            await pilot.pause(1)  # for the warnings
            # Some renderers would drop leading spaces, and the web font would come from the network.
            svg = app.export_screenshot().replace("<text ", '<text xml:space="preserve" ')
            return re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL)


with tempfile.TemporaryDirectory() as home:
    os.environ.update(dict.fromkeys(("HOME", "XDG_STATE_HOME"), home))
    os.environ.pop("NO_COLOR", None)
    for name, scene in SCENES.items():
        Path(__file__).with_name(f"{name}.svg").write_text(asyncio.run(picture(*scene)), "utf-8")
