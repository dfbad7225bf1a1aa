"""The screen in an ordinary repository."""

import json

import pytest

from proposals_tui.store.hook.hook import answer
from tests.support.finding import SAID, lesson, type_to_claude
from tests.support.finding import answer as lessons
from tests.support.records import proposal
from tests.support.scripted import HANGS


def with_claude(judge):
    """Returns an environment in which the scripted agent is also installed as `claude`."""
    judge.program.with_name("claude").symlink_to(judge.program)
    return {"PATH": f"{judge.program.parent}:/usr/bin:/bin"}


@pytest.mark.exhaustive
def test_a_newcomer_is_led_from_connecting_to_what_brings_a_lesson(plain, screen, judge, configure, home):
    configure("")
    type_to_claude(home, "add a status command", SAID, folder=plain.root)
    judge.replies(lessons(lesson(cues=["git status"]), lesson("invented", "nobody has said this")))
    terminal = screen(size=(80, 24), env=with_claude(judge))
    terminal.see("▸ Press S to connect Claude").press("S").see("▸ 1 Connect Claude").press("\r")
    terminal.see("▸ Press S to find lessons").press("S").see("▸ 1 Find lessons in past").press("\r")
    terminal.see("Send 2 prompts (1 kB) to Claude?")
    assert judge.prompts == []
    terminal.press("y").see("Claude found 1 lesson. a accepts", "Dropped 1 lesson", "did not catch that")
    terminal.press("a").see("Accepted").press("w").see("git status", "Esc close")


@pytest.mark.exhaustive
def test_prompts_for_another_program_are_named_so_and_the_search_can_be_stopped(plain, screen, judge, home):
    type_to_claude(home, SAID, folder=plain.root)
    plain.run("connect", "claude")
    judge.replies(HANGS)
    terminal = screen(env={"PATH": "/usr/bin:/bin"}).press("S").see("1 Find lessons").press("1")
    terminal.see("to judge?", "They go to another program").press("y").see("judge is reading 1 prompt")
    terminal.until(lambda: judge.running).press("S").see("1 Stop asking").press("1").see("Nothing was queued")
    assert (judge.running, plain.pending()) == (0, [])


@pytest.mark.exhaustive
def test_notes_are_distilled_from_a_usual_place_and_imported_from_a_typed_path(plain, screen, judge):
    plain.write("tasks/lessons.md", "We learned that the library did not catch that.\n")
    plain.write("wiki/tips.md", "- Charge each card only once.\n")
    plain.run("connect", "claude")
    judge.replies("sys.exit('Error: not logged in')")
    terminal = screen(env={"PATH": "/usr/bin:/bin"}).press("S").see("2 Distil").press("2")
    terminal.see("1 tasks/lessons.md").press("1").see("Send 1 note file (1 kB) to judge?").press("y")
    terminal.see("not logged in").press("S").see("3 Import").press("3").see("2 Another").press("2")
    terminal.see("Type a Markdown file").press("wikis\r").see("no such file").press("\x7f\r")
    terminal.see("Charge each card only once.", "a accepts one")


def test_a_connection_that_lacks_newer_events_is_offered_for_update_first(plain, screen):
    hook = {"type": "command", "command": "proposals-tui hook codex 2>/dev/null || true"}
    plain.write(".codex/hooks.json", json.dumps({"hooks": {"SessionStart": [{"hooks": [hook]}]}}))
    plain.queue.write(proposal("a"))
    terminal = (
        screen()
        .see("The hooks of Codex lack newer events")
        .press("S")
        .see("1 Update Codex's connection", "Copilot")
        .press("1")
    )
    terminal.see("Updated the connection")
    assert "UserPromptSubmit" in (plain.root / ".codex/hooks.json").read_text()


def test_from_no_project_to_a_delivered_lesson(plain, screen, memory, judge):
    memory("pay.md", "The story of src/pay.py is long. " * 8 + "Always charge once.")
    terminal = screen(env=with_claude(judge))
    terminal.see("Press S to connect Claude", "1 new note").press("S").see(
        "1 Find the lessons in Claude's 1 new note", "5 Import Claude"
    ).press("5")
    terminal.see("Imported", "No agent reads these yet. S connects").lose("1 new note")
    terminal.press("S").see("1 Connect Claude").press("1").see(
        "trust the folder", "Claude gets it on opening src/pay.py."
    )
    assert "dim text" not in terminal.text
    terminal.press("a2").see("not yet")
    event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(plain.root)}
    answer("claude", event | {"tool_input": {"file_path": "src/pay.py"}})
    terminal.see("1 time, last just now").press("w").see("works on these files", "Always charge once.")


def test_an_empty_queue_says_who_is_connected_and_a_lone_proposal_how_to_clear_it(plain, screen):
    plain.run("connect", "codex")
    terminal = screen().see("✓ Connected: Codex.", "▸ Press S to find lessons")
    plain.queue.write(proposal("weak", confidence=0.55))
    terminal.see("about-weak").press("+").see("D discards these")


def test_beside_the_host_the_cut_still_applies(repo, screen):
    repo.run("connect", "codex")
    repo.queue.write(proposal("a", insight="Word after word. " * 20))
    screen().see("Codex: whole, at the start. The host: cut short", "some agents don't get the dim text")
