import time
from itertools import islice

from proposals_tui.store import Project
from tests.support.records import learning, proposal


def test_a_question_may_overtake_the_steps_of_the_index(repo):
    stored = [learning(f"l{number}") for number in range(60)]
    repo.learnings.write(*stored)
    repo.queue.write(proposal("p", insight=stored[-1]["insight"]))
    project = Project(repo.root)
    advisor, line = project.advisor, project.read().pending[0]
    advisor.prepare(project.read(), [])
    for taken in range(0, 60, 7):
        repo.learnings.write(*stored[taken + 1 :])
        steps = advisor.catch_up(project.read())
        list(islice(steps, 62 - taken))
        advisor.prepare(project.read(), [])
        assert advisor.related(line)[0].line.id == "l59"
        assert list(steps) == []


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
        project.advisor.prepare(snapshot, [])
        assert project.advisor.related(snapshot.pending[0])[0].source == source
