"""Keeping one of two wordings or outcomes, in Problems."""

import pytest

from tests.support.records import days_from_now, learning


@pytest.mark.exhaustive
def test_one_key_keeps_one_of_two(repo, screen):
    one, two = (learning("l", insight=f"Listen on port {port}") for port in (3000, 8080))
    repo.learnings.write(one, two, learning("torn"))
    repo.rejected.write(learning("torn", _rejected_at=days_from_now(0)))
    before = repo.shared_bytes()
    terminal = screen().see("2 problems").press("!").see("All 2", "Wording 1", "port 3000", "port 8080")
    assert any("port 3000" in row and "│ Listen on port 8080" in row for row in terminal.text.splitlines())
    terminal.press("v2").see("Kept “about-l” in this wording", "1 problem")
    terminal.press("G").see("Outcome 2: discarded", "Outcome 1: accepted").press("v2").see("No problems")
    assert (repo.learnings.records, repo.rejected.ids) == ([two], ["torn"])
    assert repo.quarantine.records == [one, learning("torn")]
    terminal.press("uu").see("2 problems").quit()
    assert repo.shared_bytes() == before
