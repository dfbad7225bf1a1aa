"""Two wordings of a learning, and two outcomes of a proposal: finding them, and keeping one."""

import re

import pytest

from tests.support.branches import diverge
from tests.support.records import days_from_now, learning, proposal, without

STORED = learning("l")
ARCHIVED = STORED | {"_archived_at": days_from_now(0), "_archive_reason": "expired"}
REJECTED = STORED | {"_rejected_at": days_from_now(0)}


def codes(repo):
    return re.findall(r"`check --keep (\w+)`", repo.run("check").out)


def fill(repo, contents):
    for name, records in contents.items():
        getattr(repo, name).write(*records)


@pytest.mark.parametrize("nth", [0, 1])
@pytest.mark.parametrize(
    ("contents", "code"),
    [
        ({"learnings": [STORED, STORED | {"insight": "other"}]}, "duplicate-id"),
        ({"learnings": [STORED], "archive": [ARCHIVED]}, "two-outcomes"),
        ({"learnings": [without(STORED, "id")], "archive": [without(ARCHIVED, "id")]}, "two-outcomes"),
        (
            {"learnings": [STORED], "archive": [ARCHIVED | {"_archive_reason": "merged", "insight": "i"}]},
            "two-outcomes",
        ),
        ({"learnings": [STORED], "rejected": [REJECTED | {"insight": "other"}]}, "two-outcomes"),
        ({"archive": [ARCHIVED], "rejected": [REJECTED]}, "two-outcomes"),
    ],
)
@pytest.mark.by_default(
    "contents0-duplicate-id-0",
    "contents1-two-outcomes-1",
    "contents2-two-outcomes-0",
    "contents3-two-outcomes-1",
    "contents4-two-outcomes-0",
    "contents5-two-outcomes-1",
)
def test_either_one_can_be_kept_and_that_undone(repo, contents, code, nth):
    fill(repo, contents)
    before, records = repo.shared_bytes(), [record for some in contents.values() for record in some]
    (problem,) = repo.run("check", "--repair", "--json").json
    assert (problem["code"], problem["severity"]) == (code, "warning")
    assert "Dry run: Kept" in repo.run("check", "--keep", codes(repo)[nth], "--dry-run").err
    assert repo.shared_bytes() == before
    assert repo.run("check", "--keep", codes(repo)[nth]).out == ""
    assert repo.learnings.records + repo.archive.records + repo.rejected.records == [records[nth]]
    assert repo.quarantine.records == [records[1 - nth]]
    repo.run("undo")
    assert (repo.shared_bytes(), repo.quarantine.bytes) == (before, b"")


@pytest.mark.parametrize(
    "contents",
    [
        {"archive": [ARCHIVED, ARCHIVED | {"_archive_reason": "pruned"}]},
        {"rejected": [REJECTED, REJECTED]},
        {"learnings": [STORED], "archive": [ARCHIVED | {"insight": "a wording that was retired"}]},
        {"learnings": [STORED], "rejected": [REJECTED | {"created_at": "2020-01-01"}]},
    ],
)
def test_one_outcome_is_no_problem(repo, contents):
    fill(repo, contents)
    assert repo.problems() == []


def test_accepted_on_one_branch_and_discarded_on_another(repo):
    repo.queue.write(proposal("a", subject="S"))
    diverge(repo, lambda: repo.run("accept", "--all"), lambda: repo.run("discard", "--all"))
    repo.git("merge", "side")
    assert "two-outcomes: “S”" in (said := repo.run("check").out)
    assert "is accepted and also discarded" in said


def test_a_code_outlasts_other_changes_but_never_means_another_text(repo):
    repo.learnings.write(*(learning(name, insight=text) for name in "ab" for text in ("one", "two")))
    a_one, a_two, b_one, b_two = codes(repo)
    assert "Only one version" in repo.run("check", "--keep", a_one, "--keep", a_two, code=1).err
    repo.run("learnings", "edit", "b", "--insight", "three")
    assert "Nothing to choose from" in repo.run("check", "--keep", b_one, code=1).err
    repo.run("check", "--keep", a_one, "--keep", b_two)
    assert repo.learnings.records == [learning("a", insight="one"), learning("b", insight="two")]
    repo.run("undo")
    assert repo.learnings.ids == ["a", "a", "b", "b"]
