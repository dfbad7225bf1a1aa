"""Which class draws each page. Only Review is loaded before the first frame."""

from collections.abc import Callable
from typing import Any

from proposals_tui.tui.input.commands import Place
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.pages.review import ReviewPage
from proposals_tui.tui.state.context import Context

PageClass = Callable[[Context], Page[Any]]


def later_pages() -> dict[Place, PageClass]:
    """Imports the pages other than Review, and returns the class of each."""
    from proposals_tui.tui.pages.history import HistoryPage
    from proposals_tui.tui.pages.learnings import LearningsPage
    from proposals_tui.tui.pages.problems import ProblemsPage

    return {Place.LEARNINGS: LearningsPage, Place.HISTORY: HistoryPage, Place.PROBLEMS: ProblemsPage}


def page_class(place: Place) -> PageClass:
    if place is Place.REVIEW:
        return ReviewPage
    return later_pages()[place]
