"""Paths, globs, cues and guards in the editor and the inspector."""

import pytest

from tests.support.records import learning, proposal
from tests.support.terminal import CTRL_U, ENTER, TAB

LONG = "The story of this charge is long. " * 58


@pytest.fixture(autouse=True)
def connected(plain):
    plain.run("connect", "claude")


@pytest.mark.exhaustive
def test_a_missing_path_is_dropped_and_a_cited_file_with_brackets_is_tied_exactly(plain, screen):
    plain.write("app/[slug]/page.tsx", "page\n")
    plain.queue.write(
        proposal("a", file_paths=["src/never-was.py", "src/pay.py"]),
        proposal("b", evidence="See app/[slug]/page.tsx."),
    )
    terminal = screen().see("Not in the project").press("f").see("Files      src/pay.py")
    terminal.press("a").see("tied to the file that it cites").press("a").quit()
    assert plain.learnings.records[0]["file_paths"] == ["src/pay.py"]
    for file, ids in (("app/[slug]/page.tsx", ["b"]), ("app/other.tsx", [])):
        assert [pick["id"] for pick in plain.run("preview", "--files", file, "--json").json] == ids


@pytest.mark.exhaustive
def test_a_full_note_keeps_its_verdict_and_choices_in_view_and_can_be_fixed(plain, screen):
    plain.git("mv", "src/pay.py", "src/a_much_longer_name_for_paying_than_before.py")
    plain.commit()
    insight = f"See src/pay.py. {LONG}".ljust(2000, "x")
    plain.queue.write(proposal("a", insight=insight, file_paths=["src/pay.py"]))
    terminal = screen(size=(80, 24)).see("code changed", "mended")
    terminal.press("f").see("Mended", "Ctrl+R as written").press("a").see("Accepted")
    assert plain.learnings.records[0]["file_paths"] == ["src/a_much_longer_name_for_paying_than_before.py"]


def test_the_inspector_tries_a_prompt_and_a_command(plain, screen):
    plain.learnings.write(learning("other", cues=["refund"]))
    plain.queue.write(proposal("a", cues=["slow query"], guards=["run git push --force*"]))
    terminal = screen().see("when you mention").press("w")
    terminal.see(
        "git push --force", "The command is stopped", "given to an agent with this prompt", "slow query"
    )
    terminal.press("/echo git push --force").see("No guard stops")
    terminal.press(f"{TAB}two refunds").see("is not given", "about-other")
    assert plain.pending() == ["a"]


def test_the_editor_sorts_globs_and_cues_and_checks_each_guard(plain, screen):
    plain.queue.write(proposal("a", guards=["run git stash"]))
    terminal = screen().press(f"e{TAB * 5}src/pay.py, *.sql{TAB}slow query")
    terminal.see("src/pay.py or *.sql", "“slow query”")
    terminal.press(f"{TAB * 2}rite").see("The guard must begin with run or write")
    terminal.press(f"{CTRL_U}write *.py def charge(").see("1 matching file has `def charge(`")
    terminal.press("a, b)").see("0 matching files have").press(f"{ENTER}a").quit()
    (one,) = plain.learnings.records
    assert (one["file_paths"], one["file_globs"], one["cues"]) == (["src/pay.py"], ["*.sql"], ["slow query"])
    assert one["guards"] == ["run git stash", "write *.py def charge(a, b)"]
