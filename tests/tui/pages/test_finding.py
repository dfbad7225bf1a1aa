"""The first steps, the set-up menu and the question before anything is sent."""

from tests.support.finding import SAID, answer, lesson, type_to_claude

NO_AGENT = {"PATH": "/usr/bin:/bin"}


def test_the_empty_screen_lists_the_steps_and_never_mentions_the_host(plain, screen):
    terminal = screen(size=(80, 24), env=NO_AGENT)
    terminal.see("▸ Press S to connect your agent", "· Press S to find lessons", "a accepts", "Press w")
    assert "host" not in terminal.text
    terminal.press("S").see("1 Connect Claude", "past prompts to Gemini", "Distil notes", "Import notes")
    assert "host" not in terminal.text


def test_nothing_is_sent_without_a_yes(plain, screen, judge, home, memory):
    plain.run("connect", "claude")
    for name in ("a.md", "b.md", "c.md"):
        memory(name, "A long story. " * 1500)
    terminal = screen(size=(80, 24), env=NO_AGENT).press("S").see("1 Find lessons").press("1")
    terminal.see("has no prompts from this project")
    type_to_claude(home, SAID, folder=plain.root)
    terminal.press("S").see("1 Find lessons").press("1").see("Send 1 prompt (1 kB) to judge?", "are masked")
    terminal.press("n").lose("Send 1 prompt").press("S").see("2 Distil").press("2").see("which notes?")
    terminal.press("1").see("Send 3 note files (63 kB) to judge?", "about 3 calls")
    terminal.press("n").lose("Send 3").quit()
    assert judge.prompts == []


def test_the_words_behind_a_lesson_are_shown_as_text_in_a_later_run(plain, screen, judge, home):
    type_to_claude(home, f"[red]{SAID}[/red]\x1b[2J", folder=plain.root)
    type_to_claude(home, "once more: use git status", folder=plain.root, session="two")
    judge.replies(answer(lesson(quotes=["the library did not catch that", "use git status"])))
    [id_] = plain.run("import", "--sessions", "claude", "--force", "--json").json["done"]
    screen(size=(80, 24)).see("You typed", "[red]no, ask git for it", "once more: use git status")
    assert "once more: use git status" in plain.run("show", id_).out
