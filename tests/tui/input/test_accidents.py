"""Only a person's key decides. Through a real pty, with many inputs to one process."""

import shlex
import signal
import sys
import time
from contextlib import closing

import pytest

from tests.support.records import learning, proposal
from tests.support.repo import PROGRAM
from tests.support.terminal import APART, DOWN, ENTER, ESC, Terminal


@pytest.fixture(autouse=True)
def wave(repo):
    repo.queue.write(*map(proposal, "abcdef"))


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def test_a_paste_decides_nothing_and_the_screen_says_so(repo, screen):
    terminal, before = screen(), repo.shared_bytes()
    for text in [
        pasted("\x1b[31mwarning \x1b[0m bad data"),
        pasted("a\x03\x1b[201~ad"),
        "add a database index",
        "Deploy only after review",
        "\x1b[31mwarning \x1b[0m bad data",
        "git add -A\r",
        "every test needs a database\r",
        "xargs rm -rf\r",
        "/usr/bin/add data\r",
        "добавь индекс в базу",
        "添加 add",
        "add a dad\n" * 2000,
    ]:
        terminal.burst(text).see("ignored").burst("0").lose("ignored")
    terminal.quit()
    assert repo.shared_bytes() == before


@pytest.mark.exhaustive
def test_what_comes_in_several_reads_is_still_one_thing(repo, screen):
    terminal = screen()
    for parts, pause in [
        (["\x1b[27;5", ";97~", "\x1b[20", "0~ad", "d\x1b[2", "01~"], 0.15),
        (["ad", "d a datab", "ad"], 0.005),
    ]:
        for part in parts:
            terminal.burst(part)
            time.sleep(pause)
        terminal.see("ignored").burst("0").lose("ignored")
    terminal.quit()
    assert repo.pending() == list("abcdef")


@pytest.mark.exhaustive
def test_a_paste_into_a_field_is_text_with_its_newlines(repo, screen):
    terminal = screen().burst("x").see("Discard with a note")
    terminal.burst("too vague\radd a dad\r").see("too vague add a dad").burst(pasted("\rad\r"))
    terminal.see("dad ad").burst(ENTER).quit()
    assert (repo.rejected.ids, repo.learnings.ids) == (["a"], [])


@pytest.mark.exhaustive
def test_unknown_sequences_and_bad_bytes_are_dropped_whole(repo, screen):
    repo.learnings.write(learning("old"))
    terminal, before = screen(), repo.shared_bytes()
    unknown = [
        *["\x1b[27;5;97~", "\x1bOX", "\x1b[57358;65;65uy", "\x1b[57441;2u", "\x1b[97;1:3u", "\x1b[?62;4c"],
        *["\x1b]11;rgb:dada/adad/dddd\x07", "\x1b]52;c;YWRk\x1b\\", "\x1bP>|add\x1b\\", "\x1b_Gad\x1b\\"],
        *["\x1b[M ad", "\x1b[" + "1;" * 40 + "d", "\x1b(A", "\x9b1d", "\x1bO2X", "\udce9", "\udcff\udcc3"],
    ]
    for page in "12":
        terminal.burst(APART.join([page, *unknown, ""]))
    terminal.see("Active 1")
    assert repo.shared_bytes() == before
    size_without_pixels = "\x1b[?2048;2$y\x1b[48;36;120;0;0t\x1b[<35;9;9M"
    terminal.burst(size_without_pixels).press("1").burst("\udce9a").quit()
    assert repo.learnings.ids == ["old", "a"]


def test_y_answers_only_as_the_next_key(repo, screen):
    terminal = screen()
    for between in ("w", ENTER, " ", "a", pasted("y"), "yes please"):
        terminal.burst("D").see("Discard 6 proposals?", "y yes").burst(between).lose("y yes").burst("y")
    terminal.press(f"{APART}Aj{DOWN}ky").quit()
    assert (repo.rejected.ids, repo.learnings.ids) == ([], list("abcdef"))


@pytest.mark.exhaustive
def test_keys_work_by_their_place(repo, screen, configure):
    configure('[keymap]\nundo = "в"')
    terminal = screen().burst("оф").see("Accepted “about-b”").burst("в").see("Undid")
    terminal.burst("ก").see("switch to a Latin keyboard layout")
    terminal.burst("ｇ").burst("α").see("Accepted “about-a”")
    terminal.press(f"чфв{ENTER}").see("Discarded").burst("Ф").see("Accept 4").burst("н").quit()
    assert (repo.learnings.ids, repo.rejected.ids) == (list("acdef"), ["b"])
    assert "фв" in repo.rejected.records[0].values()


@pytest.mark.parametrize(
    "broken",
    ["input.framing.Framer.feed", "window.main_screen.MainScreen.press", "input.driver._Output.flush"],
)
@pytest.mark.exhaustive
def test_a_crash_never_exits_0(repo, broken):
    module, owner, name = f"proposals_tui.tui.{broken}".rsplit(".", 2)
    script = (
        f"import {module} as m, proposals_tui.cli.main as c; m.{owner}.{name} = lambda *_: 1 / 0; c.main()"
    )
    terminal = Terminal([], cwd=repo.root, program=(sys.executable, "-c", script))
    try:
        terminal.until(lambda: b"\x1b[?1049h" in terminal.output).burst("j")
        terminal.until(lambda: terminal.process.poll() is not None)
        assert (terminal.process.returncode, b"ZeroDivisionError" in terminal.output) == (1, True)
    finally:
        terminal.close()


@pytest.mark.exhaustive
def test_a_closed_terminal_ends_it_even_if_the_signal_is_ignored(screen):
    script = (
        "import signal, proposals_tui.cli.main as c; signal.signal(signal.SIGHUP, signal.SIG_IGN); c.main()"
    )
    terminal = screen(program=(sys.executable, "-c", script))
    terminal.hang_up()
    assert terminal.exit_code() != 0


@pytest.mark.exhaustive
def test_an_editor_that_returns_at_once_keeps_its_file(repo, screen, tmp_path):
    terminal = screen(env={"EDITOR": "true", "TMPDIR": str(tmp_path)}).burst("E").see("--wait")
    (draft,) = tmp_path.glob("*.json")
    draft.write_text(draft.read_text().replace("about-a", "Reworded"))
    repo.queue.write(proposal("a", evidence="Newer"))
    terminal.see("Newer").burst("j").burst("E").see("changed since your draft")
    assert repo.queue.records == [proposal("a", evidence="Newer")]
    terminal.burst("E").see("Edited").quit()
    assert repo.queue.records == [proposal("a", subject="Reworded", evidence="Newer")]


@pytest.mark.exhaustive
def test_esc_in_the_form_keeps_what_was_typed(repo, screen):
    terminal = screen().press("e more").see("about-a more").burst(ESC).see("draft is kept")
    terminal.burst("e").see("about-a more", "your draft").burst("\x12").lose("about-a more")
    terminal.burst(" again").see("about-a again").burst(ESC).see("draft is kept")
    repo.queue.write(proposal("a", subject="Newer"))
    terminal.see("Newer").burst("j").burst("e").see("subject has changed to: Newer")
    terminal.burst(ENTER).see("Enter again")
    assert repo.queue.records == [proposal("a", subject="Newer")]
    terminal.burst(ENTER).quit()
    assert repo.queue.records == [proposal("a", subject="about-a again")]


@pytest.mark.exhaustive
def test_a_popup_takes_no_key_until_typing_has_paused_even_if_it_is_starved(repo):
    # A call through PyDLL keeps the interpreter lock, so the thread that reads keys stands still too.
    script = (
        "import ctypes, signal, proposals_tui.cli.main as c;"
        "signal.signal(signal.SIGUSR1, lambda *_: ctypes.PyDLL(None).usleep(1_500_000)); c.main()"
    )
    with closing(Terminal(["--popup"], cwd=repo.root, program=(sys.executable, "-c", script))) as terminal:
        with terminal.typing("a"):
            terminal.see("Keys are ignored").process.send_signal(signal.SIGUSR1)
            time.sleep(2)
        terminal.insist("2", "Active").press("1d").quit()
    assert (repo.learnings.ids, repo.rejected.ids) == ([], ["a"])


@pytest.mark.exhaustive
def test_clicks_and_keys_keep_their_order(repo, screen):
    repo.learnings.write(learning("old"))
    terminal = screen()
    terminal.burst(terminal.click_on("about-c") + "a").see("Accepted “about-c”")
    terminal.click("Learnings").see("retire").burst("1" + terminal.click_on("retire")).see(
        "click was ignored"
    )
    terminal.press("2").see("retire").burst(terminal.click_on("retire") + "1").quit()
    assert (repo.learnings.ids, repo.archive.ids) == (["old"], ["c"])


def test_the_late_end_of_an_arrow_changes_nothing(repo, screen):
    repo.learnings.write(learning("old"))
    terminal, before = screen(), repo.shared_bytes()
    for page, start, pause, end in (("2", "\x1b[", 0.6, "C"), ("1", ESC, 0.3, "[D")):
        terminal.press(page).burst(start)
        time.sleep(pause)
        terminal.burst(end).press("y")
    terminal.quit()
    assert repo.shared_bytes() == before


def test_esc_and_a_quick_next_key(repo, screen):
    repo.queue.append(proposal("g", wave_id="W2"))
    terminal = screen().burst(ESC + "2").see("No learnings yet").burst(ESC + "a").press("1").see("about-g")
    terminal.burst(ESC + "]").see("about-f").burst("a").see("Accepted")
    assert len(repo.learnings.ids) == 1


@pytest.mark.exhaustive
def test_ctrl_z_suspends_and_fg_redraws(repo, screen):
    terminal = Terminal(["--norc", "-i"], cwd=repo.root, program=["bash"])
    terminal.burst(f"{shlex.join(PROGRAM)}\r").see("? menu").burst("\x1a").see("Stopped")
    terminal.burst("clear\r").lose("? menu").burst("fg\r").see("? menu", "about-a")
    time.sleep(0.2)
    terminal.press("a").see("Accepted “about-a”").press("q").see("1 accepted")
    terminal.close()


def test_a_locale_that_cannot_show_the_screen(repo):
    terminal = Terminal([], cwd=repo.root, env={"PYTHONIOENCODING": "latin-1"}, program=PROGRAM)
    assert terminal.exit_code() == 1 and "needs UTF-8" in terminal.text
