"""import --distil and import --sessions, with a scripted agent."""

import json
import signal
import subprocess
import time
from functools import partial

import pytest

from proposals_tui.store import Project
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.importing.distilled import count_new_notes
from proposals_tui.store.importing.kept_quotes import KeptQuotes
from tests.support.finding import SAID, answer, lesson, type_to_claude
from tests.support.records import learning, proposal
from tests.support.repo import PROGRAM, File
from tests.support.scripted import HANGS

SESSIONS = ("import", "--sessions", "claude", "--force")
TOKEN = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"


def subjects(repo):
    return [record["subject"] for record in repo.run("list", "--json").json]


def kept_quotes(repo, id_):
    return KeptQuotes(StoreFolder.of(repo.root)).of(id_)


@pytest.fixture
def typed(plain, home):
    return partial(type_to_claude, home, folder=plain.root)


def test_a_lesson_from_past_prompts_is_queued_and_the_words_stay_private(plain, judge, typed):
    typed("add a status command", SAID)
    tied = {"paths": ["src/pay.py", "src/*.py", "src/gone.py", "../x"], "cues": ["git status", "x" * 61]}
    judge.replies(answer(lesson(evidence=SAID, guards=["run git stash", "stash"], **tied)))
    ran = plain.run(*SESSIONS, "--json")
    [record] = plain.queue.records
    assert ran.json == {"done": [record["id"]], "skipped": [], "dry_run": False}
    assert "Sending 2 prompts (1 kB) to judge, in 1 call." in ran.err
    assert (record["file_paths"], record["file_globs"]) == (["src/pay.py"], ["src/*.py"])
    assert (record["cues"], record["wave_id"]) == (["git status"], "imported")
    assert record["guards"] == ["run git stash"]
    assert record["evidence"].startswith("From past prompts to Claude. Said in 1 prompt of 1 session")
    assert kept_quotes(plain, record["id"]) == [SAID]
    plain.run("accept", record["id"])
    holding = [path for path, content in plain.all_bytes().items() if b"did not catch" in content]
    assert holding == [plain.metrics / "review/quotes.json"]
    assert plain.git("check-ignore", holding[0]).stdout


def test_a_lesson_is_tied_to_a_file_that_the_agent_names_by_its_full_path(plain, judge, typed):
    typed(SAID)
    judge.replies(answer(lesson(paths=[f"{plain.root}/src/pay.py", f"{plain.root}-two/src/pay.py"])))
    plain.run(*SESSIONS)
    assert plain.queue.records[0]["file_paths"] == ["src/pay.py"]


def test_a_short_quote_counts_only_as_a_whole_prompt_of_several_words(plain, judge, typed):
    typed("Use pnpm!", "yes", "? ?", SAID)
    quotes = {"whole": "use pnpm", "word": "yes", "part": "ask git", "signs": "? ?"}
    judge.replies(answer(*(lesson(subject, quote) for subject, quote in quotes.items())))
    plain.run(*SESSIONS)
    assert subjects(plain) == ["whole"]


def test_only_this_project_and_its_worktrees_are_sent_with_secrets_masked(plain, judge, typed):
    linked = plain.worktree()
    typed(f"use the token {TOKEN} here")
    typed("typed in a worktree", folder=linked.root)
    typed("typed in a subfolder", folder=plain.root / "src")
    typed("typed next door", folder=f"{plain.root}-two")
    judge.replies(answer())
    assert "Found no new lesson" in linked.run(*SESSIONS).err
    [prompt] = judge.prompts
    assert all(text in prompt for text in ("use the token", "in a worktree", "in a subfolder"))
    assert TOKEN not in prompt
    assert "next door" not in prompt
    assert "nothing new" in plain.run(*SESSIONS).err


def test_a_secret_is_masked_before_a_prompt_is_divided_or_quoted(plain, judge, typed, monkeypatch):
    monkeypatch.setattr("proposals_tui.store.importing.past_prompts.PastPrompts.room", 100)
    typed("a," * 40 + TOKEN, f"{TOKEN} the library did not catch that")
    judge.replies(answer(lesson()))
    [id_] = plain.run(*SESSIONS, "--json").json["done"]
    everything = "".join([*judge.prompts, *kept_quotes(plain, id_)])
    assert TOKEN[4:16] not in everything
    assert TOKEN[-12:] not in everything


def test_the_agent_sees_the_store_the_instructions_and_the_discards(plain, judge, typed):
    plain.write("CLAUDE.md", "Always run the linter before you commit anything.\n")
    plain.learnings.write(learning("l", insight="Charge each card only once."))
    plain.queue.write(proposal("p", insight="Tabs are better than spaces here."))
    plain.run("discard", "p", "--reason", "they are not")
    typed(SAID)
    known = ["run the linter before you commit", "Charge each card only once", "Tabs are better than spaces"]
    ours = "An empty list is a good answer"
    repeat = lesson("again", insight="Tabs are better than spaces here.")
    judge.replies(answer(*(lesson(quote, quote) for quote in [*known, ours]), repeat))
    ran = plain.run(*SESSIONS)
    sent = " ".join(judge.prompts[0].split())
    assert all(text in sent for text in [*known, ours, "they are not"])
    assert "Dropped 4 lessons without a real quote" in ran.err
    assert "Dropped 1 lesson that had been proposed before" in ran.err
    assert subjects(plain) == []


def test_a_quote_must_be_real_and_not_trivial(plain, judge, typed):
    typed(SAID, "Don’t touch\n**Straße.md** again", "不要直接修改生成的文件")
    real = {"loose": "don't touch strasse.md", "chinese": "直接修改", "escaped": "touch\\n**Straße.md"}
    unreal = {
        "invented": "the library always catches it",
        "short": "the",
        "empty": "",
        "two": "last time Don’t",
    }
    lessons = [lesson(subject, quote) for subject, quote in (real | unreal).items()]
    judge.replies(answer(*lessons, lesson("none", quotes=[])))
    assert "Dropped 5 lessons without a real quote" in plain.run(*SESSIONS).err
    assert subjects(plain) == list(real)
    assert len(judge.prompts) == 1


def test_a_lesson_that_copies_a_prompt_is_asked_for_again_and_then_dropped(plain, judge, typed):
    typed(SAID)
    copies = lesson("copy", insight=f"Remember: {SAID.upper()}!"), lesson(SAID.replace(" ", "-"))
    judge.replies(answer(lesson(), *copies))
    assert "Dropped 2 unusable lessons" in plain.run(*SESSIONS).err
    assert "lesson 2: it repeats ten words in a row" in judge.prompts[1]
    assert subjects(plain) == ["status-by-git"]


def test_at_most_fifteen_come_from_a_call_and_those_said_most_often_first(plain, judge, typed):
    typed(SAID, "stop mocking the database")
    typed("I said: stop mocking the database!", session="two")
    once = [lesson(f"once-{number}") for number in range(17)]
    judge.replies(answer(*once, lesson("twice", "stop mocking the database")))
    assert "Dropped 3 lessons beyond the 15" in plain.run(*SESSIONS).err
    assert subjects(plain) == ["twice", *(f"once-{number}" for number in range(14))]
    assert "2 prompts of 2 sessions" in plain.queue.records[0]["evidence"]
    plain.run("undo")
    assert subjects(plain) == []


def test_only_new_prompts_are_sent_until_the_import_is_undone(plain, judge, typed):
    typed(SAID)
    judge.replies(answer(lesson()))
    plain.run(*SESSIONS)
    assert "nothing new" in plain.run(*SESSIONS).err
    plain.run("undo")
    [id_] = plain.run(*SESSIONS, "--json").json["done"]
    plain.run("discard", id_)
    typed("and now something else")
    plain.run(*SESSIONS)
    assert [SAID in prompt for prompt in judge.prompts] == [True, True, False]
    assert "something else" in judge.prompts[2]


@pytest.mark.parametrize(
    ("reply", "code", "calls", "said"),
    [
        ("sys.exit('Error: not logged in')", 1, 1, "not logged in"),
        ("print('no idea')", 1, 2, "twice gave no usable answer"),
        (answer(lesson(type="hunch"), lesson(confidence=7), 5), 1, 2, "lesson 1: type"),
        (answer(lesson(quote="all of this is invented")), 0, 1, "without a real quote"),
    ],
)
def test_a_run_that_fails_marks_nothing_as_sent(plain, judge, typed, reply, code, calls, said):
    typed(SAID)
    judge.replies(reply)
    assert said in plain.run(*SESSIONS, code=code).err
    assert len(judge.prompts) == calls
    assert SAID in plain.run(*SESSIONS, "--dry-run").out


def test_a_dry_run_prints_the_very_prompt_and_changes_nothing(plain, judge, typed):
    typed(SAID)
    judge.replies("print('thinking')", answer(lesson()))
    before = plain.all_bytes()
    printed = plain.run("import", "--sessions", "claude", "--dry-run").out
    [as_json] = plain.run(*SESSIONS, "--dry-run", "--json").json["prompts"]
    assert (plain.all_bytes(), judge.prompts) == (before, [])
    plain.run(*SESSIONS)
    assert judge.prompts[0].strip() == printed.strip() == as_json.strip()
    assert subjects(plain) == ["status-by-git"]


def test_prompts_go_to_another_program_only_by_force(plain, judge, typed, configure, monkeypatch):
    typed(SAID)
    judge.replies(answer(lesson()))
    assert "--force" in plain.run("import", "--sessions", "claude", code=1).err
    configure('second_opinion = "codex"')
    assert "Codex" in plain.run("import", "--sessions", "claude", code=1).err
    assert judge.prompts == []
    configure("")
    judge.program.with_name("claude").symlink_to(judge.program)
    monkeypatch.setenv("PATH", f"{judge.program.parent}:/usr/bin:/bin")
    plain.run("import", "--sessions", "claude")
    assert subjects(plain) == ["status-by-git"]


def test_an_agent_may_not_send_the_prompts(plain, judge, typed, monkeypatch):
    typed(SAID)
    monkeypatch.setenv("SO_WAVE_AGENT", "1")
    assert "may only propose" in plain.run(*SESSIONS, code=1).err
    assert judge.prompts == []


def test_damaged_private_files_count_as_empty(plain, judge, typed):
    typed(SAID)
    File(plain.metrics / "review/sent_prompts.json").write({"version": 1, "runs": [3, {"read": 4}]})
    File(plain.metrics / "review/quotes.json").write({"version": 1, "quotes": []})
    judge.replies(answer(lesson()))
    [id_] = plain.run(*SESSIONS, "--json").json["done"]
    assert kept_quotes(plain, id_) == [SAID]


def test_only_the_prompts_of_a_failed_call_are_sent_again(plain, judge, typed, monkeypatch):
    monkeypatch.setattr("proposals_tui.store.importing.past_prompts.PastPrompts.room", 100)
    typed(SAID, "a later prompt that goes into the second call")
    judge.replies(answer(lesson()), "sys.exit('Error: rate limit')")
    assert "no usable answer on 1 prompt" in plain.run(*SESSIONS, code=1).err
    assert subjects(plain) == ["status-by-git"]
    again = plain.run(*SESSIONS, "--dry-run").out
    assert (SAID in again, "a later prompt" in again) == (False, True)


def test_long_notes_are_read_to_their_ends_in_several_calls_and_one_undo(plain, judge):
    days = [f"On day {number} we chased the flaky test, and ate crêpes." for number in range(1000)]
    plain.write("notes/long.md", "\n\n".join([*days, f"So freeze the clock in tests. The key was {TOKEN}."]))
    first, last = lesson("first", "On day 0 we chased"), lesson("last", "freeze the clock in tests")
    judge.replies(answer(first, last))
    plain.run("import", "--distil", str(plain.root / "notes"))
    early, late = judge.prompts
    assert all((day in early) != (day in late) for day in days[1:])
    assert "Advice on first" in late
    assert TOKEN not in late
    assert subjects(plain) == ["first", "last"]
    assert (
        plain.queue.records[1]["evidence"]
        == "From notes/long.md. Distilled from “freeze the clock in tests”."
    )
    plain.run("undo")
    assert subjects(plain) == []


def test_a_quoted_passage_keeps_its_brackets_and_backticks(plain, judge):
    plain.write("notes.md", "Mind this: `charge()` runs once (or else `refund();`). More follows.\n")
    judge.replies(answer(lesson(quote="charge() runs once (or else refund();)")))
    plain.run("import", "--distil", str(plain.root / "notes.md"))
    assert "“`charge()` runs once (or else `refund();`)”." in plain.queue.records[0]["evidence"]


def test_distilling_reads_claudes_memory_by_default_and_keeps_a_rules_globs(plain, judge, memory):
    memory("me.md", "---\ntype: user\n---\nThe user lives in Graz.\n")
    memory("pay.md", "---\npaths: ['src/*.py']\n---\nAlways charge a card once.\n")
    judge.replies(answer(lesson("once", "charge a card once", insight=f"Charge once, with {TOKEN}.")))
    assert "Left out me.md" in plain.run("import", "--distil").err
    [record] = plain.queue.records
    assert record["file_globs"] == ["src/*.py"]
    assert record["evidence"].startswith("From Claude's note pay.md.")
    assert TOKEN not in json.dumps(record)
    assert "Graz" not in judge.prompts[0]


def test_a_distilled_note_is_not_new_until_it_changes_or_that_is_undone(plain, judge, memory):
    def new_notes():
        project = Project(plain.root)
        return count_new_notes(project.files, project.read())

    memory("pay.md", "Always charge a card once.\n")
    memory("diary.md", "Today we met the new team.\n")
    judge.replies(answer(lesson("once", "charge a card once")))
    assert new_notes() == 2
    plain.run("import", "--distil")
    assert new_notes() == 0
    memory("diary.md", "Always freeze the clock in tests.\n")
    assert new_notes() == 1
    plain.run("undo")
    assert new_notes() == 2


def test_flags_that_do_not_go_together_are_refused(plain):
    plain.run("import", "--sessions", "claude", "--distil", code=2)
    plain.run("import", "--sessions", "claude", str(plain.root), code=2)
    plain.run("import", "--agent", "claude", code=2)


@pytest.mark.parametrize(("ending", "code"), [(signal.SIGTERM, 143), (signal.SIGINT, 1)])
@pytest.mark.by_default("15-143")
def test_ending_the_command_ends_the_agent_and_keeps_what_was_found(plain, judge, typed, ending, code):
    unread = "never mind " * 10_000
    typed(SAID + " and so on" * 15_000, unread)
    judge.replies(answer(lesson()), HANGS)
    command = subprocess.Popen([*PROGRAM, *SESSIONS], cwd=plain.root, stderr=subprocess.DEVNULL)
    while command.poll() is None and not judge.running:
        time.sleep(0.05)
    command.send_signal(ending)
    assert (command.wait(timeout=30), judge.running, subjects(plain)) == (code, 0, ["status-by-git"])
    next_time = plain.run(*SESSIONS, "--dry-run").out
    assert unread.strip() in next_time and SAID not in next_time
