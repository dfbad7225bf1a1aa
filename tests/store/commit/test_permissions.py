"""Read-only files and folders: `check` names them, and a dry run fails as the real one does."""

import pytest

from tests.support.records import learning, proposal

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")
CASES = [
    ("metrics/proposals.jsonl", ("accept", "a")),
    ("metrics/proposals.jsonl", ("propose", *NEW)),
    ("metrics/learnings.jsonl", ("accept", "--all")),
    ("metrics/learnings.jsonl", ("undo",)),
    ("metrics/learnings-archive.jsonl", ("learnings", "retire", "old")),
    ("proposals.rejected.log", ("discard", "a")),
    ("metrics/review/journal.jsonl", ("edit", "a", "--subject", "S")),
    ("metrics/review/journal.jsonl", ("propose", *NEW)),
    ("metrics", ("accept", "a")),
    ("metrics", ("propose", *NEW)),
    ("", ("undo", "refused")),
]


@pytest.fixture
def used(repo):
    repo.queue.write(proposal("a"), proposal("b"), proposal("refused"))
    repo.learnings.write(learning("old"))
    repo.archive.write()
    repo.run("discard", "refused")
    repo.run("learnings", "confirm", "old")
    return repo


@pytest.mark.parametrize(("name", "command"), CASES)
def test_check_a_dry_run_and_the_real_run_agree(used, name, command):
    path = used.root / ".orchestrator" / name
    mode, before = path.stat().st_mode, (used.shared_bytes(), used.journal.bytes)
    path.chmod(mode & ~0o222)
    (problem,) = used.run("check", "--json").json
    assert (used.root / problem["file"], problem["code"], problem["severity"]) == (
        path,
        "read-only",
        "warning",
    )
    dry, real = used.run(*command, "--dry-run", code=None), used.run(*command, code=None)
    assert dry == real and real.code and "read-only" in real.out + real.err
    assert (used.shared_bytes(), used.journal.bytes) == before
    path.chmod(mode)
    used.run(*command)


def test_a_dry_repair(used):
    used.queue.append(b"null\n")
    used.queue.path.chmod(0o444)
    assert used.run("check", "--repair", "--dry-run", code=1) == used.run("check", "--repair", code=1)


def test_a_file_that_is_not_written_may_be_read_only(used):
    used.learnings.path.chmod(0o444)
    used.run("discard", "a", "--dry-run")
    used.run("discard", "a")
    assert used.rejected.ids == ["refused", "a"]
