"""The screen in an ordinary repository."""

from proposals_tui.store.agents.hook import answer
from tests.support.records import proposal


def test_from_no_project_to_a_delivered_lesson(plain, screen, memory, judge):
    judge.program.with_name("claude").symlink_to(judge.program)
    memory("pay.md", "The story of src/pay.py is long. " * 8 + "Always charge once.")
    terminal = screen(env={"PATH": f"{judge.program.parent}:/usr/bin:/bin"})
    terminal.see("Press S to connect Claude", "1 new note").press("S").see("2 Import").press("2")
    terminal.see("Imported", "Nobody reads these yet. S connects").lose("1 new note")
    terminal.press("S").see("1 Connect Claude").press("1").see("trust the folder", "src/pay.py get it, whole")
    assert "┊" not in terminal.text
    terminal.press("a2").see("delivered  not yet")
    event = {"hook_event_name": "PostToolUse", "session_id": "s", "cwd": str(plain.root)}
    answer("claude", event | {"tool_input": {"file_path": "src/pay.py"}})
    terminal.see("1 time, last just now").press("w").see("It gets this learning", "Always charge once.")


def test_an_empty_queue_says_who_is_connected_and_a_lone_proposal_how_to_clear_it(plain, screen):
    plain.run("connect", "codex")
    terminal = screen().see("Connected: Codex. S connects another")
    plain.queue.write(proposal("weak", confidence=0.55))
    terminal.see("about-weak").press("+").see("D discards these")


def test_beside_the_host_the_cut_still_applies(repo, screen):
    repo.run("connect", "codex")
    repo.queue.write(proposal("a", insight="Word after word. " * 20))
    screen().see("Every agent gets it, whole", "┊")
