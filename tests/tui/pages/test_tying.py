"""Tying many records from the screen."""

import json

import pytest

from tests.support.records import learning, proposal
from tests.support.scripted import opinion
from tests.support.terminal import ENTER


@pytest.fixture(autouse=True)
def project(repo):
    repo.write("src/pay.py", "")
    repo.write("src/gone.py", "")
    repo.commit()
    (repo.metrics / "sessions.jsonl").unlink()
    repo.run("connect", "codex")


@pytest.mark.exhaustive
def test_a_whole_store_is_tied_in_four_keys_and_untied_in_one(repo, screen, judge):
    names = [f"n{n}" for n in range(70)]
    repo.learnings.write(*(learning(name, insight=f"{name} " + "word " * 60) for name in names))
    before = repo.learnings.records
    tied = [opinion(name, paths=["src/*.py"], cues=[f"cue {name}"]) for name in names[2:]]
    judge.replies([opinion("n0"), opinion("n1", "not-a-lesson", cues=["a diary"]), *tied])
    terminal = screen().see("No agent gets", "of 70 learnings", "i asks judge where each belongs")
    terminal.press("i").see("Ask judge where to tie 70 lessons?", "That takes 2 calls.")
    assert not judge.prompts
    terminal.press("y").see("doubts 1 of 70. i shows where they belong.")
    terminal.press("i").see(
        "Tie 69 lessons", "The agent doubts 1 of them", "left as they are: 1.", "src/*.py, “cue n"
    )
    assert repo.learnings.records == before
    terminal.press(ENTER).see("Tied 69 lessons.").lose("No agent gets")
    after = repo.learnings.records
    assert after[0] == before[0]
    assert after[2] == before[2] | {"file_globs": ["src/*.py"], "cues": ["cue n2"]}
    terminal.press("u").see("No agent gets", "i shows where each belongs").quit()
    assert repo.learnings.records == before


def test_f_ties_only_the_marked_proposals_and_adds_no_path_that_has_gone(repo, screen, judge):
    names = ["a", "b", "c"]
    repo.queue.write(*map(proposal, names))
    judge.replies([opinion(name, paths=["src/pay.py", "src/gone.py"]) for name in names])
    repo.run("opinion", "--all")
    (repo.root / "src/gone.py").unlink()
    terminal = screen().see("looks sound").press("  f").see("Tie 2 lessons", "src/pay.py")
    terminal.press(ENTER).see("Tied 2 lessons.").quit()
    paths = [record.get("file_paths") for record in repo.queue.records]
    assert paths == [["src/pay.py"], ["src/pay.py"], None]


@pytest.mark.exhaustive
def test_an_opinion_of_release_1_2_is_asked_again_for_its_cues(repo, screen, judge):
    repo.queue.write(proposal("a"), proposal("b"))
    judge.replies([opinion("a"), opinion("b")], [opinion("a", cues=["retry charge"]), opinion("b")])
    repo.run("opinion", "--all")
    file = repo.metrics / "review/opinions.json"
    content = json.loads(file.read_text())
    for entry in content["opinions"]:
        del entry["cues"]
    file.write_text(json.dumps(content))
    terminal = screen().see("looks sound").press("  f").see("Ask judge where to tie 2 lessons?")
    terminal.press("y").see("f shows where they belong.")
    terminal.press("f").see("Tie 1 lesson ", "“retry charge”").press(ENTER).see("Tied").quit()
    assert repo.queue.records[0]["cues"] == ["retry charge"]
