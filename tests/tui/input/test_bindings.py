import pytest

from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.dialogs.inspector.inspector import Inspector
from proposals_tui.tui.input.bindings import BINDINGS, PAGES, Keymap
from proposals_tui.tui.input.commands import Command, Place
from tests.support.records import learning, proposal


@pytest.fixture
def app(repo):
    repo.queue.write(proposal("a"))
    repo.learnings.write(learning("old", insight=proposal("a")["insight"]))
    return ReviewApp(Project(repo.root), Settings(), Keymap(), Filter())


def bound_at(place):
    return {binding.id for binding in BINDINGS if place in binding.places}


@pytest.mark.parametrize("place", PAGES)
def test_every_binding_of_a_page_has_a_handler(app, place):
    app.main.show(place)
    assert bound_at(place) <= app.main.handlers().keys()


def test_every_binding_of_compare_has_a_handler(app):
    compare, advice = app.main.perform(Command.COMPARE), app.context.opened.advice
    assert isinstance(compare, Inspector)
    while not compare.is_ready:
        list(advice.steps())
    assert bound_at(Place.COMPARE) - compare.handlers().keys() == {Command.RETIRE_DISPUTED}  # no dispute here


def test_every_command_has_a_key_or_a_click():
    assert set(Command) - {binding.id for binding in BINDINGS} == {Command.SELECT_ROW, Command.SELECT_TAB}
