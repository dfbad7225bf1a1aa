from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.records import days_from_now, learning


def propose(subject, *more):
    texts = ("--subject", subject, "--insight", "I", "--evidence", "E")
    return ("propose", "--type", "convention", *texts, "--confidence", "0.8", *more)


def test_an_agent_may_propose_and_undo_passes_it_over(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("SO_WAVE_AGENT", "1")
        answer = repo.run(*propose("S", "--agent", "tester", "--file-paths", "a,b", "--file-paths", "c")).json
    (queued,) = repo.queue.records
    assert answer == {
        "status": "queued",
        "position": "1/5",
        "wave": "W1",
        "id": queued["id"],
        "root": str(repo.root),
    }
    assert (queued["proposed_by_agent"], queued["file_paths"]) == ("tester", ["a", "b", "c"])
    assert "Nothing to undo" in repo.run("undo", code=1).err


def test_the_quota_holds_among_concurrent_callers(repo, configure):
    configure("quota = 3")
    with ThreadPoolExecutor(6) as pool:
        codes = [ran.code for ran in pool.map(lambda n: repo.spawn(*propose(f"S{n}")), range(6))]
    assert (sorted(codes), len(repo.pending())) == ([0, 0, 0, 1, 1, 1], 3)
    assert b'"dropped": 3' in repo.summary("W1").bytes


def test_the_floor_follows_the_settings(repo, configure):
    configure("floor = 0.9")
    assert repo.run(*propose("S"), code=2).json["status"] == "rejected-low-confidence"
    assert repo.queue.bytes == b""


def test_a_duplicate_writes_nothing(repo):
    repo.learnings.write(learning("stored", subject="Known", insight="i"))
    pending = repo.run(*propose("New")).json["id"]
    before = repo.all_bytes()
    for subject, id_ in ((" KNOWN", "stored"), ("new", pending)):
        assert repo.run(*propose(subject)).json.items() >= {"status": "duplicate", "id": id_}.items()
    assert repo.all_bytes() == before


def test_an_expired_learning_is_no_duplicate(repo):
    expired = learning("expired", subject="Known", insight="i", expires_at=days_from_now(-1))
    repo.learnings.write(expired, learning("live", subject="Known", insight="i"))
    assert repo.run(*propose("Known")).json["id"] == "live"
    repo.learnings.write(expired)
    assert repo.run(*propose("Known")).json["status"] == "queued"


def test_all_faults_come_back_at_once(repo):
    flags = ("--type", "x", "--subject", "S", "--confidence", "2", "--wave", "../W1", "--file-paths", "/etc")
    faults = repo.run("propose", *flags, code=4).json["validation"]
    assert [fault.split()[0] for fault in faults] == [
        "type",
        "insight",
        "evidence",
        "confidence",
        "wave_id",
        "file_paths",
    ]


@pytest.mark.parametrize("flags", [("--nope",), ("--wave",), ("--root", "nowhere"), ("stray",)])
def test_a_usage_error_is_the_hosts_error(repo, flags):
    assert repo.run(*propose("S", *flags), code=4).json["status"] == "error"


def test_from_a_linked_worktree_it_queues_in_the_main_checkout(repo):
    linked = repo.worktree()
    repo.state(current_wave=2)
    answer = linked.spawn(*propose("S"), cwd=linked.metrics).json
    assert (answer["root"], answer["wave"]) == (str(repo.root), "W3")
    assert (repo.queue.ids, linked.queue.ids) == ([answer["id"]], [])
