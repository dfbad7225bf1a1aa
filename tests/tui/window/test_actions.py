"""The menu of actions."""

from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.commands import Command
from tests.support.records import TOKEN, proposal
from tests.support.terminal import ENTER


def test_it_offers_only_what_applies(repo):
    def offered():
        menu = app.main.perform(Command.HELP)
        return {choice.also for choice in menu._choices}

    repo.queue.write(proposal("leak", evidence=TOKEN), proposal("weak", confidence=0.5))
    app = ReviewApp(Project(repo.root), Settings(), Keymap(), Filter())
    on_the_secret = offered()
    assert {"accept", "redact", "accept_as_written"} <= on_the_secret
    assert not {"discard_below", "recover", "retire_disputed", "retire", "review"} & on_the_secret
    app.main.perform(Command.DOWN)
    assert on_the_secret - offered() == {"redact", "accept_as_written"}
    app.main.perform(Command.RAISE_THRESHOLD)
    assert "discard_below" in offered()
    app.main.perform(Command.LEARNINGS)
    assert not {"retire", "edit", "open", "learnings"} & offered()


def test_it_shows_the_users_key_and_runs_only_an_action_that_was_picked(repo, screen, configure):
    configure('[keymap]\ndiscard = "f2"')
    repo.queue.write(proposal("a"))
    terminal = screen().press("?").see("F2  ", "Look closer").press("?").lose("Look closer")
    terminal.press(":").see("Look closer").burst(f"discard{ENTER}").see("Discard 1 proposal?").press("n")
    terminal.press(f"?{ENTER}").see("Accept 1 proposal?").press("n")
    assert repo.pending() == ["a"]
    terminal.press(f"?accept{ENTER}").see("Accepted").quit()
    assert repo.learnings.ids == ["a"]
