"""Sends a desktop notification, through the terminal if that can show one."""

from collections.abc import Mapping
from contextlib import suppress
from subprocess import DEVNULL, Popen

from proposals_tui.model.records.text import shortened, visible

_TITLE = "proposals-tui"
_LONGEST = 200


def notification(text: str, environment: Mapping[str, str]) -> str:
    """Returns what to write to the terminal so that it shows the text as a desktop notification."""
    body = shortened(visible(text), _LONGEST).replace(";", ",")
    if "VTE_VERSION" in environment:  # GNOME Terminal and its kin know neither sequence
        with suppress(OSError):
            Popen(["notify-send", "--", f"{_TITLE}: {body}"], stdin=DEVNULL, stdout=DEVNULL, stderr=DEVNULL)
        return "\a"
    # Only one of the two sequences is sent, because some terminals would show both.
    if environment.get("TERM", "").startswith(("rxvt", "foot")):
        sequence = f"\x1b]777;notify;{_TITLE};{body}\a"
    else:
        sequence = f"\x1b]9;{_TITLE}: {body}\a"
    if environment.get("TMUX"):
        # tmux hands on what is wrapped like this, with each ESC doubled.
        return f"\x1bPtmux;\x1b{sequence}\x1b\\"
    return sequence
