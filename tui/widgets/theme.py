"""Themes, and the named styles that all drawing uses."""

from rich.console import Console
from rich.style import Style
from rich.theme import Theme as StyleSheet
from textual.color import Color
from textual.theme import BUILTIN_THEMES, Theme

_OURS = (
    Theme(
        "dark",
        primary="#82aaff",
        accent="#c9a0ff",
        success="#8fd694",
        warning="#f0c674",
        error="#ff8087",
        foreground="#d9dded",
        background="#181a24",
        surface="#222534",
    ),
    Theme(
        "light",
        primary="#2457c5",
        accent="#7c3aad",
        success="#1c7438",
        warning="#945f00",
        error="#bf2637",
        foreground="#232734",
        background="#fbfaf7",
        surface="#ecebe6",
        dark=False,
    ),
)
# The styles below are blended from a theme's colours, which the terminal's own palette does not reveal.
THEMES = {theme.name: theme for theme in (*_OURS, *BUILTIN_THEMES.values()) if not theme.ansi}

_WITHOUT_COLOUR = {
    **dict.fromkeys(("text", "accent", "good", "warn"), "none"),
    **dict.fromkeys(("title", "key", "bad"), "bold"),
    **dict.fromkeys(("muted", "frame"), "dim"),
    **dict.fromkeys(("cursor", "tab", "escape"), "reverse"),
    "disagrees": "bold reverse",
}


def _colours(theme: Theme) -> dict[str, str]:
    """Returns the theme's colours by name. Ours name all that we use, so none need be worked out."""
    return vars(theme) if theme in _OURS else theme.to_color_system().generate()


def styles_for(theme: Theme, *, colour: bool) -> Console:
    """Returns a console that knows our named styles, in the colours of this theme or in none."""
    if not colour:
        return Console(theme=StyleSheet(_WITHOUT_COLOUR, inherit=False))
    colours = _colours(theme)
    back, fore, primary = (Color.parse(colours[name]) for name in ("background", "foreground", "primary"))

    def ink(name: str) -> Color:
        # Other themes' colours are meant for backgrounds; their "text-" forms are legible as text.
        return Color.parse(colours.get(f"text-{name}") or colours[name])

    def style(text: Color | None = None, on: Color | None = None, *, bold: bool | None = None) -> Style:
        return Style(color=text and text.rich_color, bgcolor=on and on.rich_color, bold=bold)

    # How far each is blended from the background.
    muted, cursor = 0.68, 0.14
    if theme.dark:
        muted, cursor = 0.62, 0.2
    styles = {
        "text": style(fore, back),
        "title": style(fore, bold=True),
        "muted": style(back.blend(fore, muted)),
        "frame": style(back.blend(fore, 0.3)),
        "accent": style(ink("primary")),
        "key": style(fore, bold=True),
        "good": style(fore),
        "warn": style(ink("warning")),
        "bad": style(ink("error")),
        "cursor": style(on=back.blend(primary, cursor), bold=True),
        "tab": style(back, ink("primary"), bold=True),
        "escape": style(back, ink("warning")),
        "disagrees": style(fore, back.blend(ink("error"), 0.4), bold=True),
    }
    return Console(theme=StyleSheet(styles, inherit=False))
