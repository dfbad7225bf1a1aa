"""A lesson that is in doubt arrives with a note, until the person dismisses the warning."""

import json
import shutil
import time

import pytest

from proposals_tui.store import Project
from proposals_tui.store.doubts import finding
from proposals_tui.store.hook.hook import answer
from tests.support.hook import about_to, event, given, shown, told, typed
from tests.support.records import learning

CITING = learning("cites", evidence="See `charge_once` in src/bill.py.", cues=["refund"], guards=["run make"])


@pytest.fixture(autouse=True)
def cited(plain):
    plain.write("src/bill.py", "def charge_once():\n    pass\n")
    plain.commit()
    plain.learnings.write(CITING, learning("other", cues=["refund"]))


def doubt(repo):
    """Returns the note on the lesson, after checking that every way to it has the same."""
    session = str(time.time())
    previewed = repo.run("preview", "--agent", "claude", "--prompt", "refund").out
    texts = [
        told(typed(repo, "refund", session_id=session)),
        answer("claude", about_to(repo, "make", session=session))["hookSpecificOutput"][
            "permissionDecisionReason"
        ],
        previewed,
        repo.run("preview", "--command", "make").out,
        repo.run("recall", "refund").out,
    ]
    (line,) = {line for text in texts for line in text.splitlines() if line.startswith("- [cites]")}
    note = line.partition("in doubt: ")[2].partition(". Check")[0]
    assert all(text.count("in doubt") == bool(note) for text in texts)
    assert ("1 lesson is in doubt" in shown(repo, session)) == bool(note)
    return note


def dismiss(repo):
    project = Project(repo.root)
    audit = project.audit(project.read())
    list(audit.all_at_once())
    marks = {line: [one.fingerprint(line) for one in found] for line, found in audit.warnings.items()}
    project.store.keep_quiet(*marks, fingerprints=marks)


def judge_it(repo, judge, verdict, other=None):
    sound = {
        "verdict": "sound",
        "other": None,
        "reason": "Unreviewed.",
        "quote": None,
        "lead": None,
        "paths": [],
    }
    judge.replies([sound | {"id": "cites", "verdict": verdict, "other": other}, sound | {"id": "other"}])
    repo.run("opinion", "--learnings", code=None)


def test_a_cited_name_or_file_that_goes_is_noted_at_once_until_it_is_dismissed(plain):
    assert doubt(plain) == ""
    plain.write("src/bill.py", "def charge_once_more():\n    pass\n")
    plain.commit()
    assert doubt(plain) == "src/bill.py no longer has charge_once"
    dismiss(plain)
    assert doubt(plain) == ""
    (plain.root / "src/bill.py").unlink()
    assert doubt(plain) == "src/bill.py is gone"
    plain.commit()
    dismiss(plain)
    assert doubt(plain) == ""
    plain.run("undo")
    assert doubt(plain) == "src/bill.py is gone"
    plain.write("src/bill.py", "def charge_once(): ...\n")
    assert doubt(plain) == ""


def test_a_move_is_no_doubt_once_git_knows_of_it(plain):
    (plain.root / "src/bill.py").rename(plain.root / "src/invoice.py")
    assert doubt(plain) == "src/bill.py is gone"
    plain.git("add", "src")
    assert doubt(plain) == ""


@pytest.mark.parametrize(
    ("verdict", "other", "words"),
    [("untrue", None, "untrue"), ("conflicts", "other", "conflict"), ("conflicts", "AGENTS.md", "conflict")],
)
@pytest.mark.by_default("untrue-None-untrue")
def test_an_opinion_is_passed_on_without_its_reason_until_it_is_dismissed(
    plain, judge, verdict, other, words
):
    plain.write("AGENTS.md", "Use tabs in every file here.\n\nNever charge once, and see the bill.\n")
    assert doubt(plain) == ""
    judge_it(plain, judge, verdict, other)
    assert words in doubt(plain) and "Unreviewed" not in doubt(plain)
    dismiss(plain)
    assert doubt(plain) == ""


def test_an_opinion_counts_no_longer_once_the_lesson_is_reworded(plain, judge):
    judge_it(plain, judge, "untrue")
    assert doubt(plain)
    plain.learnings.write(CITING | {"insight": "Now it is right."})
    assert doubt(plain) == ""


def test_an_opinion_that_a_repository_ships_is_not_believed(plain, judge):
    judge_it(plain, judge, "untrue")
    file = plain.metrics / "review/opinions.json"
    shipped = json.loads(file.read_text()) | {"mark": "another user's"}
    shutil.rmtree(file.parent)
    plain.write(file, json.dumps(shipped))
    plain.git("add", "--force", file)
    plain.commit()
    assert doubt(plain) == ""


@pytest.mark.exhaustive
def test_lessons_arrive_though_git_is_too_slow_and_the_next_event_does_not_wait(plain, monkeypatch):
    tries = []

    def stuck(*_):
        tries.append(1)
        time.sleep(3)
        return []

    told(event(plain))
    plain.learnings.write(CITING | {"insight": "Another text."})
    monkeypatch.setattr(finding, "in_citations", stuck)
    assert "[cites]" in str(answer("claude", typed(plain, "refund"), began=time.time() - 1.8))
    assert given(typed(plain, "refund", session_id="next")) == ["cites"] and len(tries) == 1


def test_the_start_counts_a_doubt_right_after_the_commit_even_if_the_line_was_rewritten(plain):
    assert shown(plain, "before") == ""
    plain.learnings.write(CITING | {"confidence": 0.9})
    assert shown(plain, "rewritten") == ""
    plain.git("rm", "src/bill.py")
    plain.commit()
    plain.learnings.write(CITING | {"confidence": 0.95})
    assert "1 lesson is in doubt" in shown(plain, "after")
    plain.git("checkout", "HEAD^", "--", "src/bill.py")
    assert shown(plain, "reverted") == ""


def test_an_instruction_file_that_the_text_names_is_no_citation(plain):
    plain.write("AGENTS.md", "Ours")
    plain.commit()
    plain.git("rm", "AGENTS.md")
    plain.commit()
    plain.learnings.write(CITING | {"insight": "Codex reads AGENTS.md."})
    assert doubt(plain) == ""


def test_the_start_counts_a_doubt_before_the_change_is_staged(plain):
    assert shown(plain, "before") == ""
    plain.write("src/bill.py", "def charge():\n    pass\n")
    assert "1 lesson is in doubt" in shown(plain, "edited")
    plain.learnings.write(learning("names the file", evidence="See src/bill.py.", cues=["refund"]))
    assert shown(plain, "again") == ""
    (plain.root / "src/bill.py").unlink()
    assert "1 lesson is in doubt" in shown(plain, "removed")


def test_the_start_counts_a_lesson_tied_only_to_a_missing_file_until_that_is_made_or_dismissed(plain):
    paths = {"lost": ["src/new.py"], "half": ["src/new.py", "src/bill.py"]}
    cued = learning("cued", file_paths=["src/new.py"], cues=["refund"])
    plain.learnings.write(cued, *(learning(id_, file_paths=paths[id_]) for id_ in paths))
    assert shown(plain, "missing").startswith("1 lesson reaches no agent")
    plain.write("src/new.py", "")
    assert shown(plain, "made") == ""
    (plain.root / "src/new.py").unlink()
    assert shown(plain, "missing again").startswith("1 lesson reaches no agent")
    dismiss(plain)
    assert shown(plain, "dismissed") == ""
