"""What the hook makes of time, edits, disputes, exports and renames, and what it tells the person."""

import time
from itertools import count

import pytest

from proposals_tui.model.records.clock import DAY
from tests.support.hook import event, given, read, shown, told
from tests.support.records import days_from_now, learning, proposal

_SESSIONS = map(str, count())


@pytest.fixture(autouse=True)
def store(plain):
    plain.learnings.write(learning("any"), learning("file", file_paths=["src/pay.py"]))


def given_anew(repo, file, agent="claude"):
    """Returns what a new session gets for this file."""
    return given(read(repo, file, session_id=next(_SESSIONS)), agent)


def test_a_cached_lesson_expires(plain, monkeypatch):
    assert given(event(plain)) == ["any"] and given(read(plain)) == ["file"]
    later = time.time() + 61 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert given(event(plain, session_id="t")) == given(read(plain, session_id="t")) == []
    assert shown(plain, "u") == "2 lessons have expired: run proposals-tui."


def test_an_old_lesson_comes_after_a_fresh_one_of_less_confidence(plain):
    old = learning("old", confidence=0.9, created_at=days_from_now(-180))
    plain.learnings.write(old, learning("fresh", confidence=0.5, created_at=days_from_now(-1)))
    assert given(event(plain)) == ["fresh", "old"]


def test_a_discarded_proposal_that_is_back_in_the_queue_does_not_wait(plain):
    plain.queue.write(proposal("discarded"))
    plain.run("discard", "discarded")
    plain.queue.write(proposal("discarded"), proposal("waiting"))  # as after a merge
    assert shown(plain, "s") == "1 proposal waits for your review: run proposals-tui."


def test_an_edited_lesson_is_sent_again_and_a_confirmed_one_is_not(plain):
    assert given(read(plain)) == ["file"]
    plain.run("learnings", "confirm", "file")
    assert given(read(plain)) == []
    plain.run("learnings", "edit", "file", "--insight", "Charge in cents.")
    assert "Charge in cents." in told(read(plain))
    plain.run("learnings", "retire", "file")
    assert given_anew(plain, "src/pay.py") == []


def test_a_disputed_lesson_has_a_note_and_never_the_correction(plain):
    ids = ["12345678-aa", "12345678-bb"]
    plain.learnings.write(*(learning(id_, file_paths=["src"]) for id_ in ids))
    assert given(read(plain)) == ["12345678-a", "12345678-b"]
    fields = ["--type", "convention", "--subject", "s", "--evidence", "e", "--confidence", "0.8"]
    correction = plain.run("propose", *fields, "--insight", "Unreviewed.", "--replaces", "12345678-a").json
    _, first, second = told(read(plain, session_id="t")).splitlines()
    assert "Disputed" in first and "Unreviewed" not in first and "Disputed" not in second
    assert "1 lesson is disputed" in shown(plain, "t")
    plain.run("discard", correction["id"])
    assert "Disputed" not in told(read(plain, session_id="u"))


def test_the_person_hears_one_sentence_and_nothing_when_all_is_well(plain):
    plain.run("export", "--general", "--to", str(plain.root / "AGENTS.md"))
    assert shown(plain, "well") == ""
    plain.queue.write(proposal("fix", replaces="file"))
    plain.learnings.append(
        learning("soon", expires_at=days_from_now(3), cues=["x"]),
        *(learning(f"n{n}", insight="word " * 380) for n in range(4)),
    )
    assert shown(plain, "unwell") == (
        "1 proposal waits for your review, 1 lesson is disputed, 1 lesson expires within 14 days, "
        "2 lessons reach no agent and the export in AGENTS.md is behind: run proposals-tui."
    )


def test_a_lesson_arrives_even_if_it_is_exported_or_has_a_rule(plain):
    plain.run("export", "--to", str(plain.root / "AGENTS.md"))
    plain.rule(learning("any"))
    for agent in ("claude", "codex"):
        assert given(event(plain), agent) == ["any"] and given_anew(plain, "src/pay.py", agent) == ["file"]
        assert "about-any" in plain.run("preview", "--agent", agent).out


def test_a_rename_is_followed_when_staged_when_committed_and_onward(plain):
    assert given_anew(plain, "src/charge.py") == []
    plain.git("mv", "src/pay.py", "src/charge.py")
    assert given_anew(plain, "src/charge.py") == ["file"]
    plain.commit()
    plain.git("mv", "src/charge.py", "billing.py")
    plain.commit()
    assert given_anew(plain, "billing.py") == ["file"]
    assert given_anew(plain, "src/charge.py") == []


def test_a_rename_that_was_left_behind_on_another_branch_does_not_count(plain):
    plain.git("mv", "src/pay.py", "src/charge.py")
    plain.commit()
    plain.git("checkout", "-b", "trial")
    plain.git("mv", "src/charge.py", "billing.py")
    plain.commit()
    assert given_anew(plain, "billing.py") == ["file"]
    plain.git("checkout", "-")
    assert given_anew(plain, "src/charge.py") == ["file"]
    plain.git("checkout", "trial")
    assert given_anew(plain, "billing.py") == ["file"]


def test_a_folder_and_a_glob_move_with_their_files(plain):
    plain.learnings.write(learning("folder", file_paths=["src"]), learning("glob", file_globs=["src/*.py"]))
    plain.git("mv", "src", "lib")
    plain.commit()
    assert given_anew(plain, "lib/new.py") == ["glob", "folder"]
    assert given_anew(plain, "lib/new.txt") == ["folder"]


def test_a_path_that_is_there_again_keeps_its_lesson_to_itself(plain):
    plain.git("mv", "src/pay.py", "old.py")
    plain.commit()
    plain.write("src/pay.py", "new\n")
    plain.commit()
    assert given_anew(plain, "old.py") == []
