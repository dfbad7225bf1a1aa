"""Damaged and oddly saved files: reading, `check` and repair."""

import json
import os
import re

import pytest

from proposals_tui.model.files import plan
from proposals_tui.store import Project
from tests.support.records import days_from_now, learning, line, older_shapes, proposal

BOM = b"\xef\xbb\xbf"
A, B, C = (line(proposal(name)) for name in "abc")
UNUSABLE = {
    b'{"id":"half","subj': "not-json",
    b'{"subject":"Gr\xc3': "not-utf8",
    b"null": "not-object",
    b"[]": "not-object",
    b"=======": "conflict-marker",
    line(proposal("x")).replace(b"0.8", b"NaN").strip(): "not-json",
    line(proposal("x", extra="y" * 2**20)).strip(): "too-long",
    b'{"a":' * 65 + b"1" + b"}" * 65: "too-deep",
    b"[" * 100_000: "too-deep",
}


def test_a_sound_project_is_silent(repo):
    assert repo.run("check") == (0, "", "")
    repo.queue.write(A)
    repo.learnings.write(*older_shapes())
    assert repo.run("check") == (0, "", "")


@pytest.mark.parametrize(
    "saved",
    [BOM + A + B, (A + B).replace(b"\n", b"\r\n"), b"\n" + A + b" \n\n" + B + b"\n", (A + B).strip()],
    ids=["bom", "crlf", "blank lines", "no final newline"],
)
def test_a_file_as_people_save_it(repo, saved):
    repo.queue.write(saved)
    listed = repo.run("list", "--json")
    assert (listed.json, listed.err) == ([proposal("a"), proposal("b")], "")
    repo.run("accept", "--all")
    assert (repo.learnings.ids, repo.queue.bytes, repo.problems()) == (["a", "b"], b"", [])


@pytest.mark.parametrize("raw", UNUSABLE, ids=[f"{n}-{code}" for n, code in enumerate(UNUSABLE.values())])
@pytest.mark.parametrize("ending", [b"\n" + B, b""], ids=["middle", "last"])
@pytest.mark.by_default(
    "last-0-not-json",
    "middle-0-not-json",
    "last-1-not-utf8",
    "middle-2-not-object",
    "middle-4-conflict-marker",
    "middle-5-not-json",
    "middle-6-too-long",
    "middle-7-too-deep",
    "last-8-too-deep",
)
def test_an_unusable_line_hides_nothing_and_is_kept(repo, raw, ending):
    repo.queue.write(A, raw, ending)
    good = ["a", "b"] if ending else ["a"]
    assert (repo.pending(), repo.run("status", "--json").json["problems"]) == (good, 1)
    assert "1 bad line" in repo.run("list").err
    assert repo.run("check", code=1).out.startswith(
        f".orchestrator/metrics/proposals.jsonl:2: {UNUSABLE[raw]}: "
    )
    repo.run("accept", "--all")
    assert (repo.learnings.ids, repo.queue.bytes) == (good, raw + b"\n")
    repo.run("check", "--repair")
    assert (repo.queue.bytes, repo.quarantine.bytes) == (b"", raw + b"\n")
    repo.run("undo")
    assert (repo.queue.bytes, repo.quarantine.bytes) == (raw + b"\n", b"")


def test_odd_characters_are_one_record_and_are_stored_as_they_were(repo):
    repo.queue.write(proposal("a", insight="one\u2028two\u2029three"), proposal("b", subject="half \ud83d"))
    assert "half \\ud83d" in repo.spawn("list").out
    repo.run("accept", "--all")
    assert "one\u2028two".encode() in repo.learnings.bytes
    assert b'"subject":"half \\ud83d"' in repo.learnings.bytes


@pytest.mark.parametrize("confidence", [b'"high"', b"1e999", b"true"])
def test_an_invalid_proposal_is_explained_and_stays_for_the_reviewer(repo, confidence):
    repo.queue.write(A, B.replace(b"0.8", confidence), C)
    ran = repo.run("accept", "--all", "--json", code=1)
    assert (ran.json["done"], ran.skipped) == (["a", "c"], {"b": "invalid"})
    assert "confidence must be a number from 0 to 1" in ran.err
    assert "invalid-proposal" in repo.run("check", "--repair", code=1).out
    repo.run("discard", "b")
    assert (repo.queue.bytes, repo.rejected.ids) == (b"", ["b"])


MANY = [proposal(f"p{number}") for number in range(40)]


@pytest.mark.parametrize(
    ("saved", "cause"),
    [
        (b"".join(map(line, MANY)).decode().encode("utf-16"), "UTF-16"),
        (b"".join(map(line, MANY)).decode().encode("utf-16-le"), "UTF-16"),
        (json.dumps(MANY, indent=2).encode(), "JSON array"),
        (json.dumps(MANY).encode(), "JSON array"),
        ("\n".join(json.dumps(record, indent=2) for record in MANY).encode(), "indented JSON"),
    ],
    ids=range(5),
)
def test_another_format_gets_one_message(repo, saved, cause):
    repo.queue.write(saved)
    (problem,) = repo.run("check", "--json", code=1).json
    assert cause in problem["message"]
    assert cause in repo.run("list", code=1).err
    repo.run("check", "--repair", code=1)
    assert repo.queue.bytes == saved


def test_a_file_over_the_limit_is_refused(repo):
    repo.queue.write(A)
    os.truncate(repo.queue.path, 256 * 2**20 + 1)
    assert "256 MiB" in repo.run("list", code=1).err


@pytest.mark.parametrize(
    "glued",
    [A[:-1] + B, b'{"id":"half","subject":"cut' + A[:-1] + B, b'{"s":"\xc3' + A[:-1] + B[:-1] + b'{"x\n'],
    ids=["whole", "torn", "torn in a character"],
)
def test_repair_frees_glued_records(repo, glued):
    repo.queue.write(glued, C)
    before = repo.all_bytes()
    assert repo.problems() == ["glued"]
    assert "would repair" in repo.run("check", "--repair", "--dry-run", code=1).out
    assert repo.all_bytes() == before
    assert repo.run("check", "--repair").out == ""
    assert (sorted(repo.queue.bytes.splitlines(True)), repo.quarantine.bytes) == ([A, B, C], glued)
    repo.run("undo")
    assert repo.queue.bytes == glued + C


@pytest.mark.parametrize(
    ("file", "content", "code", "severity"),
    [
        ("queue", BOM + A, "bom", "warning"),
        ("queue", A + line(proposal("a", subject="other")), "id-clash", "error"),
        ("learnings", BOM + line(learning("l")), "bom", "error"),
        ("learnings", b"null\n", "not-object", "error"),
        ("learnings", line(learning("l", confidence="0.8")), "breaks-host", "error"),
        ("learnings", line(learning("l", confidence=1.2)), "breaks-host", "error"),
        ("learnings", line(learning("l", scope="public")), "breaks-host", "error"),
        ("learnings", line(learning("l")) * 2, "duplicate-id", "warning"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_found_repaired_and_undone(repo, file, content, code, severity):
    file = getattr(repo, file)
    file.write(content)
    (problem,) = repo.run("check", "--json", code=int(severity == "error")).json
    assert list(problem) == ["file", "line", "code", "severity", "message"]
    assert (problem["code"], problem["severity"]) == (code, severity)
    assert repo.run("check", "--repair").out == ""
    assert sorted((file.bytes + repo.quarantine.bytes).split()) == sorted(content.removeprefix(BOM).split())
    repo.run("undo")
    assert file.bytes == content


def test_an_orphan_summary(repo):
    summary = repo.summary("W1", queued=2)
    assert re.fullmatch(r"\S+W1.json:0: orphan-summary: .*\n", repo.run("check").out)
    repo.run("check", "--repair")
    assert not summary.path.exists()
    repo.run("undo")
    assert summary.records[0]["queued"] == 2


def test_a_learning_lost_during_this_run_is_reported_and_can_be_put_back(repo):
    repo.state(started_at=days_from_now(-0.1))
    repo.queue.write(A)
    repo.run("accept", "a")
    stored = repo.learnings.bytes
    repo.learnings.write()
    assert (repo.problems(), repo.run("history", "--json").json[0]["state"]) == (["lost-learning"], "lost")
    repo.state(started_at=days_from_now(1))
    assert repo.problems() == []
    repo.run("learnings", "restore", "a")
    assert repo.learnings.bytes == stored


@pytest.mark.exhaustive
def test_a_huge_repair_is_several_commits_and_one_undo(repo, monkeypatch):
    monkeypatch.setattr(plan, "RECORDS_PER_COMMIT", 2)
    repo.queue.write(
        b"<<<<<<<\n", A, b"null\n", b"=======\n", A, b"null\n", b">>>>>>>\n", B[:-1] + C, b"null\n"
    )
    damaged = repo.queue.bytes
    assert repo.run("check", "--repair").out == ""
    assert repo.queue.bytes == A + B + C
    assert [entry["action"] for entry in repo.journal.records] == ["repair", "done"] * 4
    repo.run("undo")
    assert (repo.queue.bytes, repo.quarantine.bytes) == (damaged, b"")


@pytest.mark.parametrize(
    "stored",
    ['{"id":"a",%s}', '{"id":"other","id":"a",%s}', '{"id":"other","\\u0069d":"a",%s}', '{ "id": "a", %s}'],
)
def test_a_leftover_is_known_however_its_learning_spells_the_id(repo, stored):
    record = proposal("a")
    repo.queue.write(record, proposal("other"))
    repo.learnings.write((stored % f'"created_at":"{record["created_at"]}"').encode() + b"\n")
    assert [one.id for one in Project(repo.root).pending()] == ["other"]
