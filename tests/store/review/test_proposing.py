import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.records import days_from_now, learning, proposal


def propose(subject, *more):
    texts = ("--subject", subject, "--insight", "I", "--evidence", "E")
    return ("propose", "--type", "convention", *texts, "--confidence", "0.8", *more)


def test_an_agent_may_propose_and_undo_passes_it_over(repo, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("SO_WAVE_AGENT", "1")
        answer = repo.run(*propose("S", "--agent", "tester", "--file-paths", "a,b", "--file-paths", "c")).json
    (queued,) = repo.queue.records
    assert answer.pop("review").endswith(f"by running `proposals-tui` in {repo.root}.")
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
    answer = linked.run_inside(*propose("S"), folder=linked.metrics).json
    assert (answer["root"], answer["wave"]) == (str(repo.root), "W3")
    assert (repo.queue.ids, linked.queue.ids) == ([answer["id"]], [])


def test_globs_and_cues(repo):
    repo.run(*propose("S", "--cues", "slow query, timeout", "--cues", "index", "--file-globs", "*.{ts,tsx}"))
    repo.run(*propose("None", "--cues", "", "--file-globs", ""))
    tied, general = repo.queue.records
    assert (tied["cues"], tied["file_globs"]) == (["slow query", "timeout", "index"], ["*.ts", "*.tsx"])
    assert not {"cues", "file_globs"} & general.keys()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--cues", ",".join("abcdefghi")), "cues has more than 8"),
        (("--cues", "x" * 61), "over 60 characters"),
        (("--file-globs", ",".join(f"{n}/*" for n in range(21))), "file_globs has more than 20"),
        (("--file-paths", "src/*.py"), "--file-globs"),
    ],
)
def test_triggers_beyond_their_limits(repo, flags, words):
    (fault,) = repo.run(*propose("S", *flags), code=4).json["validation"]
    assert words in fault and repo.queue.bytes == b""


@pytest.fixture
def sandboxed(repo):
    """A linked worktree, from which the main checkout can be read but not written."""
    linked = repo.worktree()
    shutil.rmtree(linked.root / ".orchestrator")
    repo.learnings.write(learning("old", subject="Known", insight="I"))
    repo.metrics.chmod(0o555)
    yield linked
    repo.metrics.chmod(0o755)


def test_a_sandboxed_agents_proposal_arrives_by_its_worktree(repo, sandboxed):
    assert sandboxed.run(*propose("S", "--dry-run")).json["root"] == str(sandboxed.root)
    assert not sandboxed.metrics.exists()
    ran = sandboxed.spawn(*propose("S", "--replaces", "old"))
    assert (ran.json["status"], ran.json["root"]) == ("queued", str(sandboxed.root))
    assert f"The review in {repo.root} offers to recover it" in ran.err
    repo.metrics.chmod(0o755)
    assert repo.run("status", "--json").json["elsewhere"] == 1
    repo.run("recover")
    repo.run("accept", ran.json["id"])
    assert repo.learnings.ids == [ran.json["id"]]


def test_both_checkouts_count_for_duplicates_and_the_quota(repo, sandboxed, configure):
    configure("quota = 2")
    repo.metrics.chmod(0o755)
    repo.queue.write(proposal("in-main"))
    repo.metrics.chmod(0o555)
    statuses = [sandboxed.run(*propose(name), code=None).json["status"] for name in ("Known", "S", "S", "T")]
    assert statuses == ["duplicate", "queued", "duplicate", "quota-exceeded"]


def test_another_failure_in_the_main_checkout_is_reported(repo):
    linked = repo.worktree()
    repo.queue.path.mkdir()
    assert linked.run(*propose("S"), code=4).json["status"] == "error"
    assert linked.queue.bytes == b""
