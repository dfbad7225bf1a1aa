"""A desktop notification, through the terminal where it can show one."""

from collections.abc import Mapping
from contextlib import suppress
from subprocess import DEVNULL, Popen

from proposals_tui.model.records.text import shortened, visible

_TITLE = "proposals-tui"
_LONGEST = 200


def notification(text: str, environment: Mapping[str, str]) -> str:
    """What to write to the terminal. Only one of the two sequences, because some would show both."""
    body = shortened(visible(text), _LONGEST).replace(";", ",")
    if "VTE_VERSION" in environment:  # GNOME Terminal and its kin know neither
        with suppress(OSError):
            Popen(["notify-send", "--", f"{_TITLE}: {body}"], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        return "\a"
    wants_777 = environment.get("TERM", "").startswith(("rxvt", "foot"))
    sequence = f"\x1b]777;notify;{_TITLE};{body}\a" if wants_777 else f"\x1b]9;{_TITLE}: {body}\a"
    # tmux hands on what is wrapped like this, with each ESC doubled.
    return f"\x1bPtmux;\x1b{sequence}\x1b\\" if environment.get("TMUX") else sequence
