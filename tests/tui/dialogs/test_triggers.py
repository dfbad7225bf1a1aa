"""Paths, globs and cues in the fix sheet, the form and the preview."""

import pytest

from tests.support.records import learning, proposal
from tests.support.terminal import CTRL_U, ENTER, ESC, TAB

LONG = "The story of this charge is long. " * 58


@pytest.fixture(autouse=True)
def connected(plain):
    plain.run("connect", "claude")


def test_the_fix_drops_a_path_that_is_missing(plain, screen):
    plain.queue.write(proposal("a", file_paths=["src/never-was.py", "src/pay.py"]))
    screen().see("Not in the project").press("f").see("[ ] src/never-was.py").press("a").quit()
    assert plain.learnings.records[0]["file_paths"] == ["src/pay.py"]


def test_a_cited_file_with_brackets_is_tied_exactly(plain, screen):
    plain.write("app/[slug]/page.tsx", "page\n")
    plain.queue.write(proposal("a", evidence="See app/[slug]/page.tsx."))
    screen().see("tied to the file that it cites").press("a").quit()
    for file, ids in (("app/[slug]/page.tsx", ["a"]), ("app/other.tsx", [])):
        assert [pick["id"] for pick in plain.run("preview", "--files", file, "--json").json] == ids


def test_typed_globs_and_cues_are_sorted_into_their_keys(plain, screen):
    plain.queue.write(proposal("sheet"), proposal("form"))
    terminal = screen().see("at the start").press("f").see("Tab files and cues")
    terminal.press(f"{TAB}src/pay.py, *.sql{TAB}slow query").see("src/pay.py or *.sql", "“slow query”")
    terminal.press(f"{ENTER}a").see("Accepted")
    terminal.press(f"e{TAB * 5}src/pay.py, *.sql{TAB}slow query{ENTER}a").quit()
    assert [(one["file_paths"], one["file_globs"], one["cues"]) for one in plain.learnings.records] == [
        (["src/pay.py"], ["*.sql"], ["slow query"])
    ] * 2


def test_a_full_note_keeps_its_verdict_and_choices_in_view_and_can_be_fixed(plain, screen):
    plain.git("mv", "src/pay.py", "src/a_much_longer_name_for_paying_than_before.py")
    plain.commit()
    insight = f"See src/pay.py. {LONG}".ljust(2000, "x")
    plain.queue.write(proposal("a", insight=insight, file_paths=["src/pay.py"]))
    terminal = screen(size=(80, 24)).see("code changed", "mended")
    terminal.press("f").see("1 [", "a fix and accept").press("a").see("Accepted")
    assert plain.learnings.records[0]["file_paths"] == ["src/a_much_longer_name_for_paying_than_before.py"]


def test_the_preview_takes_a_prompt(plain, screen):
    plain.learnings.write(learning("other", cues=["refund"]))
    plain.queue.write(proposal("a", cues=["slow query"]))
    terminal = (
        screen()
        .see("when you mention")
        .press("w")
        .see("Once accepted, “about-a” comes for the prompt", "slow query")
    )
    terminal.press(f"{CTRL_U}two refunds").see("“about-a” does not come", "about-other")
    terminal.press(ESC).lose("Esc close")
