"""Merges in which one side is what the real host made of the base."""

import pytest

from proposals_tui.model.actions.three_way import merge
from proposals_tui.model.records.line import Line
from tests.support.records import days_from_now, learning, older_shapes, without

OLD = {
    "id": "old",
    "type": "gotcha",
    "name": "cache-key",
    "lesson": "The key needs the locale",
    "confidence": 0.7,
    "files": ["a.py"],
    "created_at": "2026-01-02",
    "last_seen": "2026-01-03T10:00:00+02:00",
    "expires_at": days_from_now(50)[:10],
    "next_review": None,
    "source_session": "s",
    "session_id": "s",
}


@pytest.fixture(params=["sweep", "migration"])
def rewrite(request, repo, host):
    def rewritten(records):
        if request.param == "migration":
            records = host.call_each("learnings/schema", "migrateLegacyLearning", [[x] for x in records])
        repo.learnings.write(*records)
        host.sweep(repo)
        return repo.learnings.records

    return rewritten


def merged(*versions):
    result = merge(*([Line.of(record) for record in records] for records in versions))
    assert result.disputed == []
    return result.lines


def test_the_hosts_reformatting_is_no_change(rewrite):
    base = [OLD, without(OLD, "id") | {"name": "nameless"}, learning("new"), *older_shapes()[:3]]
    theirs = rewrite(base)
    assert theirs[0].keys() != OLD.keys()
    assert [x.record for x in merged(base, base, theirs)] == theirs
    assert [x.id for x in merged(base, base[1:], theirs)] == [Line.of(record).id for record in theirs[1:]]
    changes = {"type": "convention", "name": "N", "lesson": "L", "files": ["b.py"], "scope": "private"}
    changes |= {"evidence": "E", "expires_at": days_from_now(9), "last_seen": "2026-01-01"}
    (result,) = merged([OLD], [OLD | changes], [theirs[0] | {"confidence": 0.65}])
    assert (result.wording, result.paths, result.confidence) == (
        ("convention", "N", "L", "E"),
        ["b.py"],
        0.65,
    )
    assert (result.record["scope"], result.record["expires_at"]) == ("private", days_from_now(9))
    assert not {"file_paths", "subject", "insight", "updated_at"} & result.record.keys()


def test_the_copy_that_the_hosts_prune_archives_is_no_second_outcome(repo, host):
    repo.learnings.write(*[learning("l"), without(learning("nameless"), "id")] * 2)
    files = {"filePath": repo.learnings.path, "archivePath": repo.archive.path, "dryRun": False}
    host.call("learnings/expiry-sweep", "pruneLearnings", files)
    assert repo.learnings.ids == repo.archive.ids == ["l", None]
    assert repo.problems() == []
