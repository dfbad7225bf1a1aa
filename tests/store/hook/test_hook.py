"""What a connected agent is given: by the hook, `recall` and `preview --agent`."""

import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from proposals_tui.model.records.clock import parse_time
from proposals_tui.store.hook.hook import answer
from tests.support.hook import event, read, told
from tests.support.records import TOKEN, days_from_now, learning, line, proposal
from tests.support.repo import File

LONG = "Charge once. " * 100 + "The end."


@pytest.fixture(autouse=True)
def store(plain):
    plain.learnings.write(
        learning("any"),
        learning("file", file_paths=["./src/pay.py"], insight=LONG),
        learning("folder", file_paths=["src/"]),
    )


def test_a_lesson_arrives_whole_once_for_each_session_and_subagent(plain):
    assert "about-any" in (start := told(event(plain))) and "about-f" not in start
    assert told(read(plain, "README.md")) == told(read(plain, "src2/pay.py")) == ""
    assert "about-folder" in told(read(plain, "src/deep/other.py"))
    assert LONG in (text := told(read(plain))) and "about-folder" not in text and "about-any" not in text
    assert told(read(plain)) == told(event(plain, source="resume")) == ""
    assert "about-any" in told(event(plain, "SubagentStart", agent_id="x")) and LONG in told(
        read(plain, agent_id="x")
    )
    assert "about-any" in told(event(plain, source="compact")) and LONG in told(read(plain))
    delivered = plain.run("show", "file", "--json").json["delivered"]
    assert delivered["count"] == 3 and time.time() - parse_time(delivered["last_at"]) < 600


def test_parallel_calls_deliver_once_while_the_host_holds_its_lock(plain):
    plain.lock.write_text("held")
    with ThreadPoolExecutor(8) as pool:
        runs = list(
            pool.map(
                lambda _: plain.spawn("hook", "claude", input=json.dumps(read(plain)), stdin=None), range(8)
            )
        )
    assert [run.code for run in runs] == [0] * 8 and sum(LONG in run.out for run in runs) == 1
    assert "review" not in plain.git("status", "--porcelain", "-uall").stdout


@pytest.mark.parametrize(
    "tool_input",
    [
        {"file_path": "src/pay.py"},
        {"command": "sed -n '1,20p' src/pay.py | head"},
        {"command": "bash -lc 'cd src && cat pay.py'"},
        {"command": "*** Begin Patch\n*** Update File: src/pay.py\n@@\n-a\n+b\n*** End Patch"},
    ],
)
def test_each_agents_way_to_name_a_file(plain, tool_input):
    assert LONG in told(event(plain, "PostToolUse", tool_input=tool_input), "codex")


@pytest.mark.parametrize(
    "command",
    [
        r"cat app/\(my\ auth\)/login.tsx",
        'cd "app/(my auth)" && cat login.tsx',
        "cat app/'(my auth)'/*.tsx",
    ],
)
def test_a_word_may_be_quoted_or_escaped_in_part(plain, command):
    plain.write("app/(my auth)/login.tsx", "x\n")
    plain.learnings.write(learning("login", file_paths=["app/(my auth)/login.tsx"]))
    assert "about-login" in told(event(plain, "PostToolUse", tool_input={"command": command}))


@pytest.mark.parametrize(
    "unfit",
    [{"expires_at": days_from_now(-1)}, {"confidence": 0.3}, {"evidence": TOKEN}, {"insight": "a\u202eb"}],
)
def test_what_is_never_given(plain, unfit):
    assert "about-any" in told(event(plain))
    plain.learnings.write(b"\xef\xbb\xbf", learning("fit"), b"not json\r\n", learning("any") | unfit)
    plain.queue.write(proposal("pending"))
    for text in (told(event(plain)), plain.run("recall").out, plain.run("preview", "--agent", "codex").out):
        assert "about-fit" in text and "about-any" not in text and "about-pending" not in text


def test_the_budget_takes_the_best_and_the_rest_follows(plain):
    def many(**fields):
        return [learning(f"n{n}", insight="好" * 500, confidence=0.4 + n / 100, **fields) for n in range(40)]

    plain.learnings.write(*many())
    assert (
        len((text := told(event(plain))).encode()) < 8000 and "about-n39" in text and "about-n0" not in text
    )
    plain.learnings.write(*many(file_paths=["src"]))
    texts = [told(read(plain, session_id="t")) for _ in range(12)]
    assert "".join(texts).count("好" * 500) == 40 and max(len(text.encode()) for text in texts) < 8000


@pytest.mark.parametrize("place", ["subfolder", "worktree"])
@pytest.mark.by_default("worktree")
def test_the_command_that_it_tells_queues_in_a_wave_of_the_sessions_own(plain, place):
    plain.git("worktree", "add", plain.root.parent / "linked")
    cwd = plain.root / "src" if place == "subfolder" else plain.root.parent / "linked/src"
    for session in range(6):
        (command,) = (
            one
            for one in told(event(plain, cwd=str(cwd), session_id=str(session))).split("\n")
            if " propose --" in one
        )
        subprocess.run(
            command.replace("short-name", f"n{session}"), shell=True, cwd=cwd, check=True, capture_output=True
        )
    assert len({one["wave_id"] for one in plain.queue.records}) == 6
    assert LONG in told(event(plain, "AfterTool", cwd=str(cwd), tool_input={"file_path": "pay.py"}), "gemini")


def test_the_person_is_told_what_waits_and_dozens_end_the_invitation(plain):
    plain.queue.write(proposal("a"), proposal("b"))
    assert answer("claude", event(plain))["systemMessage"].startswith("2 proposals wait")
    assert "proposals wait" not in (text := told(event(plain, session_id="t"))) and " propose --" in text
    plain.queue.write(*(proposal(f"n{n}") for n in range(40)))
    assert " propose --" not in (text := told(event(plain))) and "about-any" in text


def test_it_is_silent_when_it_cannot_help(plain, monkeypatch):
    def run(text, *arguments):
        return plain.spawn("hook", *(arguments or ["claude"]), input=text, stdin=None)

    good = json.dumps(event(plain))
    runs = [
        run(text)
        for text in ("", "[]", json.dumps(read(plain, tool_input=3)), json.dumps(event(plain, "Stop")))
    ]
    runs += [run(good, "cursor"), run(good, "--later", "claude")]
    with monkeypatch.context() as patch:
        patch.setenv("PROPOSALS_TUI_ASKING", "1")
        runs.append(run(good))
    plain.learnings.write(line(learning("any")).decode().encode("utf-16"))
    assert {*runs, run(good)} == {(0, "", "")}


@pytest.mark.parametrize("is_after_a_decision", [False, True])
def test_it_imports_little(plain, is_after_a_decision):
    plain.queue.write(proposal("new"))
    told(read(plain))
    if is_after_a_decision:
        plain.run("accept", "new")
    script = "from proposals_tui.cli.main import main; main()"
    ran = plain.spawn(
        "hook",
        "claude",
        program=(sys.executable, "-X", "importtime", "-c", script),
        input=json.dumps(read(plain, session_id="t")),
        stdin=None,
    )
    imported = set(ran.err.split())
    assert LONG in ran.out and "proposals_tui.store.hook.hook" in imported
    assert not {"click", "typing", "subprocess", "proposals_tui.model.records"} & imported


def test_the_record_of_deliveries_is_bounded_and_may_be_damaged(plain):
    file = File(plain.metrics / "review/deliveries.json")
    file.write({"version": 1, "sessions": [], "learnings": {"file": "x"}})
    for session in range(230):
        assert LONG in told(read(plain, session_id=str(session)))
    assert len(file.records[0]["sessions"]) == 200 and file.records[0]["learnings"]["file"][0] == 230


def test_recall(plain):
    plain.learnings.append(learning("retry", insight="Retrying a charge needs the same idempotency key."))

    def recalled(*arguments):
        return [one["id"] for one in plain.run("recall", *arguments, "--json").json]

    assert recalled("how", "to", "retry", "the", "charges") == ["retry", "file"]
    assert recalled("--files", "src/other.py") == ["folder"] and recalled("the", "zebra") == []
    assert LONG in plain.run("recall", "--files", str(plain.root / "src/pay.py")).out
    assert (
        plain.run("show", "file", "--json").json["delivered"].items() >= {"count": 0, "last_at": None}.items()
    )


def test_reach_follows_who_reads_the_store(plain):
    def reach(id_):
        return plain.run("show", id_, "--json").json["reach"]

    assert "Nobody reads these yet" in reach("any")["message"]
    plain.run("connect", "codex")
    plain.learnings.append(*(learning(f"n{n}", insight="x " * 900, confidence=0.9) for n in range(3)))
    plain.queue.write(
        proposal("strong", confidence=1, insight="y " * 900),
        proposal("weak", confidence=0.5, insight="z " * 900),
    )
    assert reach("file")["message"] == "Codex gets it on opening src/pay.py. 1 other competes there."
    assert (reach("strong")["status"], reach("strong")["displaces"], reach("weak")["status"]) == (
        "general",
        ["n2"],
        "by-task",
    )
    previewed = [one["id"] for one in plain.run("preview", "--agent", "codex", "--json").json]
    assert previewed == [id_ for id_ in ("n0", "n1", "n2", "any") if reach(id_)["status"] == "general"]


def test_a_delivered_learning_that_is_about_to_expire_is_listed(plain):
    soon = days_from_now(3)
    plain.learnings.write(
        learning("any", expires_at=soon), learning("idle", expires_at=soon, file_paths=["src"])
    )
    told(event(plain))
    assert [(one["id"], one["code"]) for one in plain.run("audit", "--json").json] == [("any", "expiring")]
