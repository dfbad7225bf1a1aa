import time
from importlib import import_module
from itertools import islice

import pytest

from proposals_tui.store import Project
from tests.support.records import learning, proposal, without


def test_a_question_may_overtake_the_steps_of_the_index(repo):
    stored = [learning(f"l{number}") for number in range(60)]
    repo.learnings.write(*stored)
    repo.queue.write(proposal("p", insight=stored[-1]["insight"]))
    project = Project(repo.root)
    advisor, line = project.advice, project.read().pending[0]
    advisor.prepare(project.read(), [])
    for taken in range(0, 60, 7):
        repo.learnings.write(*stored[taken + 1 :])
        steps = advisor.catch_up(project.read())
        list(islice(steps, 62 - taken))
        advisor.prepare(project.read(), [])
        assert advisor.advise(project.read(), line).related[0].line.id == "l59"


def test_a_path_outside_the_project_is_missing_even_if_it_exists(repo):
    (repo.root.parent / "outside.py").touch()
    (repo.root / "inside.py").touch()
    repo.queue.write(proposal("p", file_paths=["inside.py", "../outside.py", str(repo.root.parent)]))
    (warning,) = repo.run("show", "p", "--json").json["warnings"]
    assert warning["code"] == "missing-file"
    assert "../outside.py" in warning["message"] and "inside.py" not in warning["message"]


def test_a_learning_expires_under_an_open_project(repo, monkeypatch):
    repo.learnings.write(stored := learning("l"))
    repo.queue.write(proposal("p", insight=stored["insight"]))
    project = Project(repo.root)
    snapshot = project.read()
    for now, source in ((time.time(), "learnings"), (snapshot.learnings.records[0].expires, "expired")):
        monkeypatch.setattr(time, "time", lambda now=now: now)
        project.advice.prepare(snapshot, [])
        assert project.advice.advise(snapshot, snapshot.pending[0]).related[0].source == source


def codes(result):
    return [note.split(": ")[1] for note in result.notes]


def test_an_open_project_notices_a_new_rule_and_a_move(repo):
    repo.write("src/old.py", "pass\n")
    repo.commit()
    record = proposal("p", evidence="see src/old.py", file_paths=["src/old.py"])
    repo.queue.write(record)
    project = Project(repo.root)
    assert codes(project.accept("p", dry_run=True)) == []
    repo.git("mv", "src/old.py", "src/new.py")
    repo.rule(record, "Other words")
    assert codes(project.accept("p")) == ["rule-differs", "stale-citation"]


def test_an_accept_tells_of_a_similar_learning_and_a_merge_into_it_does_not(repo):
    repo.learnings.write(stored := learning("l"))
    repo.queue.write(proposal("p", insight=stored["insight"] + " again"))
    assert "p: similar: " in repo.run("accept", "p", "--dry-run").err
    assert "similar" not in repo.run("merge", "p", "--into", "l").err


@pytest.mark.parametrize("count", [1, 251])
@pytest.mark.exhaustive
def test_a_bulk_accept_holds_a_reversal_among_any_number(repo, count):
    repo.learnings.write(learning("l", insight="Always retry a failed payment."))
    reversal = proposal("reversal", insight="Never retry a failed payment.")
    repo.queue.write(reversal, *(proposal(f"p{number}") for number in range(count)))
    project = Project(repo.root)
    result = project.queue.accept_unless_warned(*project.read().pending, dry_run=True)
    assert [(skip.id, skip.code) for skip in result.skipped] == [("reversal", "conflict")]


@pytest.mark.parametrize(
    "check",
    ["wording.conflicts.sentences_of", "advice.cited.mentions._in_text", "safety.personal.find_personal"],
)
def test_a_check_that_fails_costs_one_record_its_advice(repo, monkeypatch, check):
    module, _, name = f"proposals_tui.model.{check}".rpartition(".")
    works = getattr(import_module(module), name)
    monkeypatch.setattr(
        f"{module}.{name}", lambda text, *more: 1 / ("boom" not in text) and works(text, *more)
    )
    text = "Seed one database for each worker"
    repo.learnings.write(learning("bad", insight=f"{text} boom"), learning("good", insight=text))
    repo.queue.write(proposal("p", insight=f"{text} too"))
    found = [(one["id"], one["code"]) for one in repo.run("audit", "--json").json]
    assert found == [("bad", "unchecked"), ("good", "similar")]
    assert list(repo.warnings("p")) == ["similar"]
    repo.run("accept", "p")


def test_one_cause_gives_one_warning_and_an_ignored_path_is_not_missing(repo):
    repo.write("old.py", "pass\n")
    repo.write(".gitignore", "dist/\n*.local\n")
    repo.commit()
    repo.git("rm", "old.py")
    repo.learnings.write(learning("l", file_paths=["old.py", "dist", "dist/a.js", "a.local", ".env"]))
    assert list(repo.warnings("l")) == ["stale-citation"]


@pytest.mark.parametrize("text", [".cursor/hooks.json", "Its hooks.json lives at .cursor/hooks.json"])
def test_a_name_with_folders_is_not_another_folders_file(repo, text):
    repo.write("plugin/.cursor/hooks.json", "{}")
    repo.learnings.write(learning("l", insight=text))
    assert repo.run("show", "l", "--json").json["cites"] == []


def test_a_learning_with_no_insight_is_listed_and_takes_that_of_a_merge(repo):
    repo.learnings.write(empty := without(learning("l"), "insight"))
    repo.queue.write(proposal("p", insight="Pin the image"))
    assert [one["code"] for one in repo.run("audit", "--json").json] == ["no-insight"]
    repo.run("merge", "p", "--into", "l")
    assert repo.learnings.records[0]["insight"] == "Pin the image"
    repo.run("undo")
    assert repo.learnings.records == [empty]


def test_an_imported_note_is_warned_only_about_files_other_than_its_own(repo):
    rule = "- Give each test worker its own seeded database.\n"
    repo.write("AGENTS.md", rule)
    (repo.root / "CLAUDE.md").symlink_to("AGENTS.md")
    repo.run("import", str(repo.root / "AGENTS.md"))
    (id_,) = repo.pending()
    assert "in-instructions" not in repo.warnings(id_)
    repo.write("GEMINI.md", rule)
    assert "in-instructions" in repo.warnings(id_)
