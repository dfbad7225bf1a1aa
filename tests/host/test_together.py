"""The host and we, on the same files."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.records import learning, older_shapes, proposal, without


def flags(subject, confidence="0.8"):
    texts = ("--subject", subject, "--insight", f"Insight of {subject}", "--evidence", "Seen twice")
    return ("--type", "anti-pattern", *texts, "--confidence", confidence)


def test_a_wave_from_its_cli_is_reviewed_on_our_screen(host, repo, screen):
    repo.state()
    for subject in ("Größe ✓", "noise", "app/[slug]/page.tsx"):
        assert host.propose(repo, *flags(subject))[1]["status"] == "queued"
    screen().see("Insight of Größe ✓").press("ada").quit()
    assert host.queue(repo) == []
    assert [found["subject"] for found in host.learnings(repo)] == ["Größe ✓", "app/[slug]/page.tsx"]
    assert [record["subject"] for record in repo.rejected.records] == ["noise"]
    assert not repo.summary("W1").path.exists()
    selection = host.call("learnings/select", "selectLearningsFromFile", repo.learnings.path, {})
    assert "- anti-pattern/Größe ✓: Insight of Größe ✓" in selection["text"]


def test_its_close_neither_takes_nor_empties_a_proposal_for_the_user(host, plain, mine):
    plain.queue.write()
    early = plain.run("propose", *flags("emoji early"), "--mine").json["id"]
    plain.state()
    late = plain.run("propose", *flags("emoji late"), "--mine").json["id"]
    host.propose(plain, *flags("team"))
    picked = host.queue(plain)
    assert [found["subject"] for found in picked] == ["team"]
    request = {"repoRoot": plain.root, "reason": "user-declined"}
    host.call("memory-proposals/sink", "archiveRejected", request | {"rejected": picked})
    assert host.call("memory-proposals/sink", "clearProposalsJsonl", request)["cleared"]
    assert (plain.queue.ids, plain.pending(), plain.problems()) == ([], [early, late], [])
    assert b"emoji" not in plain.emptied.bytes + plain.rejected.bytes
    plain.run("accept", "--all", "--force")
    assert mine.learnings.ids == [early, late]


@pytest.mark.exhaustive
def test_eight_of_its_writers_beside_two_of_our_processes(host, repo):
    writers = [host.start("writer.mjs", host.library, repo.root, f"agent{n}", 30) for n in range(8)]

    def keep_deciding(*command):
        done = []
        while any(writer.poll() is None for writer in writers):
            done += repo.spawn(*command, "--json").json["done"]
        return done

    with ThreadPoolExecutor() as pool:
        accepting = pool.submit(keep_deciding, "accept", "--min-confidence", "0.7")
        discarding = pool.submit(keep_deciding, "discard", "--all")
    statuses = {id_: status for w in writers for id_, status in json.loads(w.communicate()[0]).items()}
    queued = [id_ for id_, status in statuses.items() if status == "queued"]  # on a busy machine, not all
    assert len(statuses) == 240
    assert accepting.result() and discarding.result()
    assert (repo.learnings.ids, repo.rejected.ids) == (accepting.result(), discarding.result())
    assert sorted(repo.queue.ids + repo.learnings.ids + repo.rejected.ids) == sorted(queued)
    assert repo.litter() == []


def test_undo_after_its_rewrite_and_decay(host, repo):
    repo.queue.write(proposal("a", proposed_by_agent="tester"), proposal("b"))
    queued = repo.queue.bytes
    repo.run("accept", "a")
    decayed = [dict(sorted(found.items())) | {"confidence": 0.75} for found in host.learnings(repo)]
    host.call("learnings/io", "rewriteLearnings", repo.learnings.path, decayed)
    repo.run("undo")
    assert (repo.queue.bytes, repo.learnings.ids) == (queued, [])


@pytest.mark.parametrize("has_id", [True, False])
@pytest.mark.parametrize("command", [("merge", "a", "--into"), ("accept", "a", "--supersede")])
@pytest.mark.exhaustive
def test_its_reader_and_sweep_run_clean_after(host, repo, command, has_id):
    old = learning("old") if has_id else without(learning("old"), "id", "schema_version")
    repo.learnings.write(old, older_shapes()[0], learning("stale", expires_at="2020-01-01T00:00:00.000Z"))
    repo.queue.write(proposal("a", insight=old["insight"] + " too"))
    repo.run(*command, repo.run("show", "a", "--json").json["related"][0]["id"])
    assert host.sweep(repo)["archived"] == 1
    assert len(host.learnings(repo)) == 2
    assert host.call("learnings/io", "readLearnings", repo.archive.path)["malformed"] == []
    repo.run("undo")
    assert repo.pending() == ["a"]


@pytest.mark.exhaustive
def test_we_recover_what_its_close_never_showed(host, repo):
    repo.queue.write(proposal("seen"), proposal("unseen"))
    request = {"approved": [proposal("seen")], "repoRoot": repo.root, "sessionId": "main-deep-1"}
    host.call("memory-proposals/sink", "promoteAndClear", request)
    assert repo.run("recover", "--json").json["done"] == ["unseen"]
    assert [found["id"] for found in host.queue(repo)] == ["unseen"]
    assert [(d["id"], d["via"]) for d in repo.run("history", "--json").json] == [("seen", "host")]


@pytest.mark.exhaustive
def test_propose_answers_as_its_cli_does(host, repo, tmp_path):
    theirs = type(repo)(tmp_path.resolve() / "theirs")
    requests = [flags("low", "0.4"), flags("x" * 101), (*flags("dry"), "--dry-run")]
    requests += [flags(f"lesson {number}") for number in range(6)]
    for project in (repo, theirs):
        project.state(current_wave=1)
    for request in requests:
        code, answer = host.propose(theirs, *request)
        ours = repo.run("propose", *request, code=code).json
        assert answer.keys() <= ours.keys()
        assert without(answer, "validation").items() <= ours.items()
    # Its CLI refuses a low confidence before its store can count it.
    counts = json.loads(theirs.summary("W2").bytes) | {"below_floor": 1}
    assert json.loads(repo.summary("W2").bytes) == counts
    assert [list(found) for found in host.queue(repo)] == [list(found) for found in host.queue(theirs)]


@pytest.mark.exhaustive
def test_we_read_what_it_glued_onto_a_torn_line(host, repo):
    repo.state()
    repo.queue.write(b'{"id":"torn","subject":"half a rec')
    assert host.propose(repo, *flags("whole"))[0] == 0
    assert host.queue(repo) == []
    repo.run("check", "--repair")
    assert [found["subject"] for found in host.queue(repo)] == ["whole"]
