"""The settings, checked against what only the screen knows: its actions and its themes."""

from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import Settings, load_settings, wrong_settings
from proposals_tui.tui.input.bindings import BadKeymap, Keymap
from proposals_tui.tui.widgets.theme import THEMES


def load_preferences() -> tuple[Settings, Keymap]:
    settings = load_settings()
    faults = [] if settings.theme in (None, *THEMES) else [f"theme must be one of {', '.join(THEMES)}"]
    try:
        keymap = Keymap(settings.keymap)
    except BadKeymap as error:
        faults += error.faults
    if faults:
        raise wrong_settings(faults)
    return settings, keymap


def theme_in_force(settings: Settings) -> str:
    name = settings.theme or Remembered().theme
    return name if name in THEMES else "dark"
