"""Asking with `i`, and the keys that follow from the answer."""

import pytest

from proposals_tui.tui.input.framing import ESC
from tests.support.records import learning, proposal
from tests.support.scripted import HANGS, opinion
from tests.support.terminal import ENTER


@pytest.mark.exhaustive
def test_the_first_time_it_offers_the_installed_agents(repo, screen, judge, configure):
    configure("")
    judge.program.with_name("codex").symlink_to(judge.program)
    judge.replies([opinion("a", lead="Keep the key.", paths=["pay.py"])])
    repo.write("pay.py", "")
    repo.queue.write(proposal("a"))
    terminal = screen(env={"PATH": f"{judge.program.parent}:/usr/bin:/bin"}).press("i")
    terminal.see("1 Ask Codex", "your own account")
    assert not judge.prompts
    terminal.press("1").see("Codex doubts none of 1", "Codex: found nothing wrong", "advice put first")
    terminal.press("a").quit()
    (stored,) = repo.learnings.records
    assert stored["insight"].startswith("Keep the key. ") and stored["file_paths"] == ["pay.py"]
    assert repo.run("config", "--json").json["second_opinion"] == "codex"


@pytest.mark.exhaustive
def test_where_nobody_reads_yet_a_long_lead_is_kept(repo, screen, judge):
    (repo.metrics / "sessions.jsonl").unlink()
    lead = "word " * 40 + "end."
    judge.replies([opinion("a", lead=lead)])
    repo.queue.write(proposal("a"))
    screen().press("i").see("doubts none of 1").quit()
    assert repo.run("show", "a", "--json").json["opinion"]["lead"] == lead
    assert "read no further" not in judge.prompts[0]


def test_the_keys_that_follow_from_a_doubt(repo, screen, judge):
    repo.write("limit.py", "\n" * 80 + "return True\n")
    repo.learnings.write(learning("old"))
    repo.queue.write(*map(proposal, ("false", "against", "diary", "fine")))
    quote = {"path": "limit.py", "line": 81, "text": "return True"}
    judge.replies(
        [
            opinion("false", "untrue", quote=quote),
            opinion("against", "conflicts", other="old"),
            opinion("diary", "not-a-lesson", reason="[b]Only[/b] a diary."),
            opinion("fine"),
        ]
    )
    terminal = screen().press("i").see("doubts 3 of 4", "may be false", "looks sound", "code says otherwise")
    terminal.press(ENTER).see("Esc close", "─ limit.py:81").press(ESC).lose("Esc close")
    terminal.press("jc").see("c Similar", "about-old").press("m").see("though they may conflict?")
    assert proposal("against")["insight"][:15] in terminal.text.partition("drop the")[2]
    assert learning("old")["insight"][:15] not in terminal.text.partition("drop the")[2]
    terminal.press("n").see("c Similar").press("qjx").see("Discard with a note").press(ENTER).see("Discarded")
    terminal.press("A").see("about-false (opinion)").press("y").quit()
    assert repo.pending() == ["false", "against"]
    assert repo.rejected.records[0]["_rejected_note"] == "[b]Only[/b] a diary."


@pytest.mark.exhaustive
def test_of_a_file_that_it_goes_against_the_quoted_passage_is_compared(repo, screen, judge):
    insight = "Retry a failed charge at once, as often as it takes."
    quoted = "The bank blocks whoever asks it twice within a minute."
    repo.write("docs/pay.md", f"A failed charge is shown at once, as often as it fails.\n\n{quoted}\n")
    repo.queue.write(proposal("a", insight=insight))
    quote = {"path": "docs/pay.md", "line": 3, "text": quoted}
    judge.replies([opinion("a", "conflicts", other="docs/pay.md", quote=quote)])
    repo.run("opinion", "a")
    screen().see("goes against docs/pay.md").press("c").see("c Similar", "docs/pay.md:3", "The bank blocks")


@pytest.mark.exhaustive
def test_an_unconfirmed_doubt_offers_no_code_and_attention_waits_for_the_audit(repo, screen, judge):
    repo.queue.write(proposal("false"))
    judge.replies([opinion("false", "untrue", quote={"path": "none.py", "line": 1, "text": "x"})])
    terminal = screen().press("i").see("otherwise (unconfirmed)")
    assert "opens the code" not in terminal.text
    terminal.press("a2]").see("Attention 1")
    assert b"No learning needs" not in terminal.output


@pytest.mark.exhaustive
def test_cleaning_a_store_asks_before_a_large_batch(repo, screen, judge):
    names = [f"n{n}" for n in range(30)]
    repo.learnings.write(*map(learning, names))
    judge.replies([opinion("n7", "not-a-lesson"), *map(opinion, names)])
    terminal = screen().press("2i").see("Ask judge about 30 lessons?")
    assert not judge.prompts
    terminal.press("y").see("doubts 1 of 30", "Attention 1").press("]").see("not a lesson", "r retires")


@pytest.mark.parametrize("ending", ["i", "q", "hang up"])
@pytest.mark.exhaustive
def test_keys_work_meanwhile_and_the_agent_ends_with_us(repo, screen, judge, ending):
    repo.queue.write(proposal("a"), proposal("b"))
    judge.replies(HANGS)
    terminal = screen().press("i").see("judge is reading 2 lessons").until(lambda: judge.running == 2)
    terminal.press("a").see("Accepted")
    terminal.hang_up() if ending == "hang up" else terminal.press(ending)
    terminal.until(lambda: not judge.running, settle=False)


@pytest.mark.exhaustive
def test_on_arrival_it_asks_once_and_tells_of_a_failure(repo, screen, judge, configure):
    configure(judge.setting + "opinion_on_arrival = true")
    judge.replies("sys.exit('Not logged in')", [opinion("b")])
    repo.queue.write(proposal("a"))
    terminal = screen().see("judge failed: Not logged in.")
    repo.queue.append(proposal("b"))
    terminal.see("looks sound")
    assert len(judge.prompts) == 2


def test_a_keymap_that_uses_our_newer_keys_wins(repo, screen, judge, configure):
    configure(judge.setting + '[keymap]\naccept = ["i", "f"]\ndiscard = "z"')
    repo.queue.write(*map(proposal, "abc"))
    screen().press("ifz").quit()
    assert (repo.learnings.ids, repo.rejected.ids, judge.prompts) == (["a", "b"], ["c"], [])
