"""The main job, through a real pty."""

import signal

import pytest

from tests.support.records import days_from_now, proposal
from tests.support.repo import PROGRAM
from tests.support.terminal import BACKSPACE, CTRL_C, DOWN, ENTER, ESC


@pytest.fixture(autouse=True)
def wave(repo):
    confidences = {"a": 0.9, "b": 0.5, "c": 0.7, "d": 0.6}
    repo.queue.write(*(proposal(name, confidence=value) for name, value in confidences.items()))


# The keys, and what they accept and discard.
BURSTS = {
    "ajad": ("ac", "d"),
    "aduja": ("ac", ""),
    "aaaaaaa": ("abcd", ""),
    "Gakd": ("d", "a"),
    " j a": ("ac", ""),
    "++Ay": ("ac", ""),
    "++Ly": ("", "bd"),
    "++-Dy": ("", "acd"),
    "ogjaa": ("cd", ""),
    f"AnA{ENTER}y": ("", ""),
    "Ayu": ("", ""),
    f"/banana dad{ENTER}": ("", ""),
    f"/of-cx{BACKSPACE}{ENTER}aa": ("c", ""),
    f"xadd a bad{ENTER}a": ("b", "a"),
    "2ad3ad!ad": ("", ""),
    f":discard it{ENTER}a": ("b", "a"),
    f"?adq{ESC}a": ("a", ""),
    "\x1b[200~add\x1b[201~": ("", ""),
}


@pytest.mark.parametrize("keys", BURSTS)
@pytest.mark.by_default("aduja", "++Ay", r"xadd a bad\ra")
def test_a_burst_does_what_slow_keys_do(repo, screen, keys):
    screen().press(keys).quit()
    assert ("".join(repo.learnings.ids), "".join(repo.rejected.ids)) == BURSTS[keys]


def test_a_decided_row_stays_and_the_summary_is_left_behind(repo, screen):
    terminal = screen().press("ad").see("✓ 0.90", "✗ 0.50", "3 of 4", "evidence-of-c")
    assert terminal.rows[terminal.screen.cursor.y].startswith("▸")
    assert terminal.screen.title.startswith("2 pending")
    assert f"1 accepted, 1 discarded; 2 pending in {repo.root}".encode() in terminal.quit().output
    assert repo.journal.records[0]["via"] == "tui"


def test_it_opens_on_the_newest_wave_and_goes_on_through_the_others(repo, screen):
    repo.state(current_wave=9, total_waves=12, started_at=days_from_now(-0.005))
    repo.queue.append(
        proposal("late", wave_id="W10", created_at=days_from_now(0)), proposal("x", wave_id="W2")
    )
    terminal = screen().see("W1 4 left  W2 1 left  W10 1 left, running", "W9 has ended", "evidence-of-late")
    terminal.press("a").see("W10 ✓", "evidence-of-a", "earlier run")
    terminal.press("]").see("evidence-of-x")


def test_filters_count_what_they_hide(repo, screen):
    repo.queue.append(proposal("e", type="fragile-file"))
    terminal = screen("--min-confidence", "0.7").see("≥ 0.70", "2 hidden")
    terminal.press("0").lose("hidden").press(f"tfrag{ENTER}").see("4 hidden", "evidence-of-e")
    terminal.press(ESC).lose("hidden").press(f"/about{DOWN}zzz").see("The filters hide all 5")


@pytest.mark.parametrize(("size", "env"), [((50, 20), {}), ((160, 40), {"NO_COLOR": "1"})])
@pytest.mark.exhaustive
def test_text_is_shown_literally_and_columns_stay_aligned(repo, screen, size, env):
    subjects = [
        "app/[slug]/page.tsx",
        "[/api/x] list[str]",
        "[@click=app.quit]x",
        "検索 😀 ok",
        "a\x1b[2Jb\u202ec\u200b",
    ]
    repo.queue.write(
        *(proposal(f"p{n}", subject=subject, wave_id="[/W]") for n, subject in enumerate(subjects))
    )
    terminal = screen(size=size, env=env)
    for subject in [*subjects[:4], r"a\x1b[2Jb\u202ec\u200b"]:
        terminal.see(f"▸  0.80  {subject}").press("j")
        framed = [y for y, row in enumerate(terminal.rows) if row.startswith("│")]
        assert {terminal.screen.buffer[y][size[0] - 1].data for y in framed} <= {"│", "┃"}
    terminal.press("D").see("y yes", "[/api/x]").press("y3").see("All 5", "discarded").quit()
    assert "\u202e".encode() not in terminal.output and b"\x1b[2Jb" not in terminal.output
    assert (b"38;2;" in terminal.output) == (not env)


@pytest.mark.exhaustive
def test_all_that_would_be_stored_can_be_read_in_a_side_pane(repo, screen):
    repo.queue.write(proposal("a", evidence="word " * 990 + "lastword", surprise={"key": "unknown"}))
    terminal, seen = screen(size=(50, 20)).see("Every agent"), ""
    while "J scrolls" in terminal.text:
        seen += terminal.text
        before = terminal.text
        terminal.press("JJ").until(lambda before=before: terminal.text != before)
    for text in ("lastword", "Every agent gets it", "1 more field"):
        assert text in seen + terminal.text


def test_a_failed_decision_drops_the_keys_typed_ahead(repo, screen):
    repo.learnings.write()
    repo.learnings.path.chmod(0o444)
    screen().press("addd").see("read-only").quit()
    assert repo.pending() == list("abcd")


def test_empty_states(repo, screen):
    repo.queue.write(b'{"id":"torn\n')
    terminal = screen(size=(200, 50)).see("The queue has 1 problem")
    assert "nothing to review" not in terminal.text.lower()
    repo.queue.write()
    terminal.see("Nothing to review", "Looked in")


def test_help_and_footer_follow_the_keymap(repo, screen, configure):
    configure('threshold = 0.6\norder = "confidence"\n[keymap]\naccept = "y"')
    screen().see("y accept", "1 hidden").press("?").see("y       Accept it").press("?ayy").quit()
    assert repo.learnings.ids == ["a", "c"]


def test_the_demo_is_a_throwaway(repo, screen, tmp_path):
    (scratch := tmp_path / "scratch").mkdir()
    terminal = screen("--demo", program=PROGRAM, env={"TMPDIR": str(scratch)})
    terminal.see("W3 has ended", "W3 5 left", "may reverse one", "not in the code", "advice put first")
    assert b"1 accepted; 12 pending" in terminal.press("+").see("1 hidden").press("a").quit().output
    assert (list(scratch.iterdir()), repo.learnings.ids) == ([], [])


@pytest.mark.parametrize("ending", ["ctrl+c", "sigterm", "sighup", "closed"])
@pytest.mark.exhaustive
def test_every_ending_leaves_sound_files(repo, screen, ending):
    repo.queue.write(*(proposal(f"p{number}") for number in range(60)))
    terminal = screen().press("a" * 60)
    terminal.until(lambda: repo.learnings.bytes, settle=False)
    if ending == "ctrl+c":
        terminal.press(CTRL_C)
    elif ending == "closed":
        terminal.hang_up()
    else:
        terminal.process.send_signal(getattr(signal, ending.upper()))
    assert (terminal.exit_code() == 0) == (ending == "ctrl+c")
    assert (repo.litter(), repo.problems()) == ([], [])
    assert len(repo.queue.ids + repo.learnings.ids) == 60


@pytest.mark.parametrize("key", "ADu")
@pytest.mark.exhaustive
def test_a_long_question_counts_what_it_does_not_list(repo, screen, key):
    repo.queue.write(*(proposal(f"p{number}") for number in range(130)))
    if key == "u":
        repo.run("discard", "--all")
    screen(size=(100, 200)).press(key).see("and 30 more")


def test_marks_and_matches_out_of_view_are_counted_and_text_pasted_into_the_menu_only_asks(repo, screen):
    repo.queue.append(proposal("other", wave_id="W2"))
    terminal = screen("--wave", "W1").press("  ]").see("2 marked out of view")
    terminal.press("[:").see("Look closer").burst(f"discard it{ENTER}").see("Discard 2 proposals?")
    assert "0.90 about-a" in terminal.text and "0.70 about-c" not in terminal.text
    terminal.press("y").see("Discarded")
    assert repo.rejected.ids == ["a", "b"]
    terminal.press("]/about-c").see("1 in other tabs")
