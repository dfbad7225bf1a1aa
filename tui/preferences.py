"""The settings, checked against what only the screen knows: its actions and its themes."""

from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import Settings, load_settings, wrong_settings
from proposals_tui.tui.input.bindings import BadKeymap, Keymap
from proposals_tui.tui.widgets.theme import THEMES


def load_preferences() -> tuple[Settings, Keymap]:
    """Returns the settings and their keymap. Raises StoreError if either is wrong."""
    settings = load_settings()
    faults = []
    if settings.theme not in (None, *THEMES):
        faults.append(f"theme must be one of {', '.join(THEMES)}")
    try:
        keymap = Keymap(settings.keymap)
    except BadKeymap as error:
        faults += error.faults
    if faults:
        raise wrong_settings(faults)
    return settings, keymap


def theme_in_force(settings: Settings) -> str:
    """Returns the name of the theme in the settings, else of the one last chosen, else “dark”."""
    name = settings.theme or Remembered().theme
    if name in THEMES:
        return name
    return "dark"
