"""Keeping one of two wordings or outcomes, in Problems."""

from tests.support.records import days_from_now, learning
from tests.support.terminal import ENTER


def test_one_key_keeps_one_of_two(repo, screen):
    one, two = (learning("l", insight=f"Listen on port {port}") for port in (3000, 8080))
    repo.learnings.write(one, two, learning("torn"))
    repo.rejected.write(learning("torn", _rejected_at=days_from_now(0)))
    before = repo.shared_bytes()
    terminal = screen().see("2 problems").press("!").see("This one", "The other", "port 3000", "port 8080")
    assert any("port 3000" in row and "│ Listen on port 8080" in row for row in terminal.text.splitlines())
    terminal.press("jv").see("Kept “about-l” in this wording", "1 problem")
    terminal.press("G").see("This one: discarded", "The other: accepted").press("v").see("No problems")
    assert (repo.learnings.records, repo.rejected.ids) == ([two], ["torn"])
    assert repo.quarantine.records == [one, learning("torn")]
    terminal.press("uu").see("2 problems").quit()
    assert repo.shared_bytes() == before


def test_keep_from_the_palette_asks_about_the_one_under_the_cursor(repo, screen):
    one, two = (learning("l", insight=f"Listen on port {port}") for port in (3000, 8080))
    repo.learnings.write(one, two)
    terminal = screen().press("!").see("This one").press(":").see("Commands").press(f"Keep{ENTER}")
    terminal.see("Keep 1 version?").press("y").see("No problems").quit()
    assert repo.learnings.records == [one]
