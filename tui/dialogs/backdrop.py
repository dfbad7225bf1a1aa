"""The dimmed screen behind a dialog."""

from collections.abc import Iterable
from functools import cache

from rich.segment import Segment
from rich.style import Style
from textual.color import Color
from textual.renderables.background_screen import BackgroundScreen


class Backdrop(BackgroundScreen):
    """Dims each style once. Textual dims each piece of text anew, which slows the opening of a dialog."""

    @classmethod
    def process_segments(cls, segments: Iterable[Segment], color: Color) -> Iterable[Segment]:
        @cache
        def dimmed(style: Style | None) -> Style | None:
            (segment,) = BackgroundScreen.process_segments([Segment("", style)], color)
            return segment.style

        return [Segment(text, dimmed(style), control) for text, style, control in segments]
