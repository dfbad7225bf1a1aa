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

USUAL, SIDE_PANE = (96, 28), (50, 20)
SCENES = {
    "review": (USUAL, "dark", ""),
    "fix": ((88, 24), "dark", "j f"),
    "compare": ((100, 26), "dark", "c"),
    "edit": ((92, 22), "light", "j e"),
    "learnings": (USUAL, "light", "2 ]"),
    "history": (USUAL, "dark", "c s f a a f a d 3"),
    "problems": (USUAL, "dark", "! r"),
    "side-pane": (SIDE_PANE, "dark", "j"),
}
# The keys that lead to each frame, its caption, and its seconds.
WAVE = (
    ("", "Five lessons wait. Each says when Claude would get it", 5),
    ("enter", "Enter opens the code that it cites", 3),
    ("escape c", "It reverses a stored learning: c compares the two", 5),
    ("s", "s accepts it in the other's place", 3),
    ("f", "f ties the next one to its file", 3),
    ("a", "a accepts it with that fix. The next one disputes a learning", 5),
    ("a f", "a replaces that learning. Then f takes a password out", 4),
    ("a", "a accepts it with that fix. The last one is a repeat", 3),
    ("d", "d discards it, and u would undo", 3),
    ("k w", "w shows which lessons a prompt or a file brings", 5),
)


async def frames(size, theme, steps, *, with_the_host=False):
    with demo_project() as root:
        if with_the_host:
            Project(root).connect("claude", remove=True)
            (root / ".orchestrator/metrics/sessions.jsonl").touch()
        app = ReviewApp(Project(root, via=Via.TUI), Settings(theme=theme), Keymap(), Filter(), demo=True)
        app.context.message = Message()
        async with app.run_test(size=size) as pilot:
            found = []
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
    save("host", *asyncio.run(frames((88, 24), "dark", [("j", "proposals-tui")], with_the_host=True)))
    wave = asyncio.run(frames(USUAL, "dark", [step[:2] for step in WAVE]))
    save("wave", animation(wave, [step[2] for step in WAVE]))
