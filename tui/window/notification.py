"""The escape sequence with which a terminal shows a desktop notification."""

from collections.abc import Mapping

from proposals_tui.model.records.text import shortened, visible

_TITLE = "proposals-tui"
_LONGEST = 200


def notification(text: str, environment: Mapping[str, str]) -> str:
    """Only one of the two kinds is sent, because some terminals would show both."""
    body = shortened(visible(text), _LONGEST).replace(";", ",")
    wants_777 = "VTE_VERSION" in environment or environment.get("TERM", "").startswith(("rxvt", "foot"))
    sequence = f"\x1b]777;notify;{_TITLE};{body}\a" if wants_777 else f"\x1b]9;{_TITLE}: {body}\a"
    # tmux hands on what is wrapped like this, with each ESC doubled.
    return f"\x1bPtmux;\x1b{sequence}\x1b\\" if environment.get("TMUX") else sequence
