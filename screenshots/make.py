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
from proposals_tui.tui.state.replies import Message

USUAL, SIDE_PANE = (88, 26), (50, 20)
SCENES = {
    "review": (USUAL, "dark", ""),
    "compare": ((100, 26), "dark", "j c"),
    "edit": (USUAL, "light", "e"),
    "learnings": ((140, 26), "light", "2"),
    "history": (USUAL, "dark", "a c s d a d 3"),
    "side-pane": (SIDE_PANE, "dark", ""),
}
# The keys that lead to each frame, its caption, and its seconds.
WAVE = (
    ("", "A wave of five. The card shows the first as it will be stored", 6),
    ("a", "a accepts it. The next may reverse a learning", 5),
    ("c", "c sets the two side by side", 5),
    ("s", "s accepts it in the other's place. The next names code that is not there", 5),
    ("plus", "+ raises the confidence threshold, which hides it", 4),
    ("L y", "L discards what is hidden. The next has had a password taken out", 4),
    ("a", "a accepts it without that. The last one is a repeat", 4),
    ("d", "d discards it, and the next wave comes up", 4),
)
TORN_LINE = '{"id":"9c1d44e0-77b2-4c0e-a5f3-0e6b1d2f8a47","type":"convention","subject":"Feature fl\n'


async def frames(size, theme, steps, *, damage=""):
    with demo_project() as root:
        with (root / ".orchestrator/metrics/proposals.jsonl").open("a") as queue:
            queue.write(damage)
        app = ReviewApp(Project(root, via=Via.TUI), Settings(theme=theme), Keymap(), Filter(), demo=True)
        app.context.message = Message()
        async with app.run_test(size=size) as pilot:
            found = []
            while not app.context.opened.attention.is_known:  # the last of the background work
                await pilot.pause(0.2)
            for keys, caption in steps:
                for key in [*keys.split(), None]:
                    await pilot.pause(1)  # for the warnings and citations
                    await pilot.press(*filter(None, [key]))
                # Some renderers would drop leading spaces, and the web font would come from the network.
                svg = app.export_screenshot(title=caption).replace("<text ", '<text xml:space="preserve" ')
                found.append(re.sub(r"@font-face \{.*?\}\s*", "", svg, flags=re.DOTALL))
            return found


def animation(pictures, seconds):
    """Each frame covers those before it. A viewer that plays no animation shows the first."""
    total, layers = sum(seconds), []
    for nth, picture in enumerate(pictures[1:], 1):
        begins = 100 * sum(seconds[:nth]) / total
        layers.append(
            f"<style>@keyframes frame{nth} {{ {begins:.2f}%, 100% {{ opacity: 1 }} }}</style>"
            f'<g opacity="0" style="animation: frame{nth} {total}s step-end infinite">{picture}</g>'
        )
    return "\n".join([re.match("<svg[^>]*>", pictures[0])[0], pictures[0], *layers, "</svg>\n"])


def save(name, svg):
    Path(__file__).with_name(f"{name}.svg").write_text(svg, "utf-8")


with tempfile.TemporaryDirectory() as home:
    os.environ.update(dict.fromkeys(("HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"), home))
    os.environ.pop("NO_COLOR", None)
    for name, (size, theme, keys) in SCENES.items():
        save(name, *asyncio.run(frames(size, theme, [(keys, "proposals-tui")])))
    save("problems", *asyncio.run(frames(USUAL, "dark", [("! r", "proposals-tui")], damage=TORN_LINE)))
    wave = asyncio.run(frames(USUAL, "dark", [step[:2] for step in WAVE]))
    save("wave", animation(wave, [step[2] for step in WAVE]))
