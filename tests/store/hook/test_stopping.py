"""A guard stops a call until the agent repeats it, and whatever fails lets the call run."""

import json
import time

import pytest

from proposals_tui.store.hook import opened
from proposals_tui.store.hook.hook import answer
from tests.support.hook import about_to, event, given, ran, shown, stopped, told
from tests.support.records import TOKEN, days_from_now, learning, proposal


@pytest.fixture(autouse=True)
def store(plain):
    plain.learnings.write(
        learning("stash", guards=["run git stash", "run git reset --hard", "nonsense"]),
        learning("lock", guards=["write /uv.lock"]),
        learning("cwd", guards=["write *.go os.Getwd()"]),
    )


def test_each_matching_call_is_stopped_until_one_is_repeated(plain):
    assert stopped(about_to(plain, "git stash")) == stopped(about_to(plain, "git stash -u")) == ["stash"]
    assert answer("claude", about_to(plain, "git status")) == {}
    assert answer("claude", about_to(plain, "git stash")) == {}
    assert stopped(about_to(plain, "git reset --hard; date > uv.lock")) == ["lock"]
    assert stopped(about_to(plain, "git stash", fields={"agent_id": "x"})) == ["stash"]
    assert stopped(about_to(plain, "git stash", session="other")) == ["stash"]
    assert "about-stash" not in told(event(plain, source="compact"))
    assert stopped(about_to(plain, "git stash")) == ["stash"]
    assert "git stash" not in (plain.metrics / "review/deliveries.json").read_text()


def test_a_second_copy_of_the_hook_and_a_parallel_call_are_no_repeat(plain):
    first, second = (about_to(plain, "git stash", fields={"tool_use_id": id_}) for id_ in "12")
    began = time.time()
    assert stopped(first) == stopped(first) == ["stash"]
    assert answer("claude", second, began) != {}
    assert answer("claude", second, waited=time.time() - began + 1) != {}  # as on a busy machine
    assert stopped(second) == stopped(second) == []


@pytest.mark.parametrize(
    ("replies", "stops"),
    [
        ("aab", [True, True, False]),
        ("abc", [True, False, False]),
        ("aaa", [True, True, False]),  # a provider may give every reply one id
        ("a", [True, False, False]),  # the transcript may lag
    ],
)
def test_the_same_call_in_the_same_reply_is_no_repeat(plain, replies, stops):
    rows = [
        json.dumps({"message": {"id": reply, "content": [{"type": "tool_use", "id": str(number)}]}})
        for number, reply in enumerate(replies)
    ]
    plain.write("log.jsonl", "\n".join(['cut", "tool_use"}', '["tool_use"]', *rows]))
    fields = [{"tool_use_id": id_, "transcript_path": str(plain.root / "log.jsonl")} for id_ in "012"]
    assert [bool(stopped(about_to(plain, "git stash", fields=one))) for one in fields] == stops


def test_an_agent_that_uses_an_id_again_is_not_trapped(plain):
    call = about_to(plain, "git stash", fields={"tool_use_id": "0"})
    assert stopped(call) and answer("claude", call, time.time() + 6) == {}


def test_a_write_guard_stops_a_change_and_nothing_else(plain):
    plain.write("old.go", "a := os.Getwd()\nb := os.Getpid()\n")
    plain.write("uv.lock", "")
    patch = "*** Begin Patch\n*** Update File: old.go\n@@\n{}\n*** End Patch"
    diff = "<<'EOF'\n--- a/old.go\n+++ b/old.go\n@@ -1 +1 @@\n-{}\n+os.Getwd()\nEOF"
    expected = [
        (["cwd"], {"command": f"git apply {diff.format('x')}"}),
        (["lock"], {"command": "cat <<EOF | patch -p1\n--- a/uv.lock\n+++ /dev/null\nEOF"}),
        ([], {"command": f"git apply --check {diff.format('x')}"}),
        ([], {"command": f"git apply {diff.format('a := os.Getwd()')}"}),
        (["lock"], {"command": "cd /tmp; (cd /; cd /usr); cd -; date > uv.lock"}),
        (["lock"], {"command": "pushd /tmp; cd /; popd; date > uv.lock"}),
        ([], {"command": "cd; date > uv.lock"}),
        ([], {"command": "popd; echo 'os.Getwd()' > a.go"}),
        (["lock"], {"file_path": str(plain.root / "uv.lock"), "content": ""}),
        (["lock"], {"command": "cd src && sed -i.bak -e s/a/b/ ../*.lock"}),
        (["lock"], {"command": "date | sudo tee -a uv.lock"}),
        (["lock"], {"command": "*** Begin Patch\n*** Delete File: uv.lock\n*** End Patch"}),
        ([], {"command": "uv lock; sed -n 1p uv.lock > /dev/null; cat < uv.lock; echo '> uv.lock'"}),
        ([], {"command": "cd /tmp; date > uv.lock; date > $OUT/a.go"}),
        (["cwd"], {"file_path": "new.go", "content": "os.Getwd()"}),
        (["cwd"], {"file_path": "old.go", "old_string": "pid", "new_string": "wd"}),
        (["cwd"], {"command": patch.format("+c := os.Getwd()")}),
        (["cwd"], {"command": f"apply_patch <<'EOF'\n{patch.format('+os.Getwd()')}\nEOF"}),
        (["cwd"], {"command": "cat >> old.go <<'EOF'\nos.Getwd()\nEOF"}),
        (["cwd"], {"command": "sed -i 's/x/os.Getwd()/' old.go"}),
        ([], {"file_path": "notes.md", "content": "os.Getwd()"}),
        ([], {"file_path": "old.go", "content": "z := os.Getwd()"}),
        ([], {"file_path": "old.go", "old_string": "a := os.Getwd()", "new_string": "z := os.Getwd()"}),
        ([], {"command": patch.format(" os.Getwd()\n-a := os.Getwd()\n+z := os.Getwd()")}),
        ([], {"command": "sed -i 's/os.Getwd()/root()/' old.go"}),
    ]
    assert [(stopped(about_to(plain, **call)), call) for _, call in expected] == expected


def test_only_a_live_accepted_guard_stops_anything(plain):
    guards = {"guards": ["run ls"]}
    plain.queue.write(proposal("pending", **guards))
    assert not stopped(about_to(plain, "ls"))
    plain.learnings.write(
        learning("expired", expires_at=days_from_now(-1), **guards),
        learning("weak", confidence=0.2, **guards),
        learning("secret", insight=f"Use {TOKEN}.", **guards),
    )
    assert not stopped(about_to(plain, "ls"))
    plain.run("accept", "pending")
    assert stopped(about_to(plain, "ls")) == ["pending"]


def test_a_stop_that_cannot_be_remembered_is_not_made(plain):
    (plain.metrics / "review/deliveries.json.new").mkdir(parents=True)
    run = plain.spawn("hook", "claude", input=json.dumps(about_to(plain, "git stash")), stdin=None)
    assert (run.code, run.out) == (0, "")
    (plain.metrics / "review/deliveries.json.new").rmdir()
    assert stopped(about_to(plain, "git stash"))


def test_a_subagent_of_gemini_starts_afresh_and_the_person_is_told(plain):
    def before(tool, name="BeforeTool"):
        return answer("gemini", event(plain, name, tool_name=tool, tool_input={"command": "git stash"}))

    stop = before("run_shell_command")
    assert stop["decision"] == "deny" and "about-stash" in stop["systemMessage"]
    assert before("run_shell_command") == before("invoke_agent") == {}
    assert before("run_shell_command") == stop
    assert before("invoke_agent", "AfterTool") == before("run_shell_command") == {}


def test_an_older_connection_says_at_the_start_that_guards_need_an_update(plain):
    plain.run("connect", "claude")
    assert "connect" not in shown(plain, "new")
    path = plain.root / ".claude/settings.local.json"
    config = json.loads(path.read_text())
    config["hooks"]["PreToolUse"][0]["matcher"] = "Agent|Task"
    path.write_text(json.dumps(config))
    assert "needs updating for guards: run proposals-tui connect claude." in shown(plain, "old")
    plain.learnings.write(learning("plain"), learning("old", guards=["run a"], expires_at=days_from_now(-1)))
    assert "connect" not in shown(plain, "unguarded")


def test_a_commit_message_brings_no_lesson(plain):
    plain.learnings.write(learning("cue", cues=["slow query"]), learning("file", file_paths=["src/pay.py"]))
    assert given(ran(plain, "git commit -m 'Fix the slow query in src/pay.py'")) == []
    assert given(ran(plain, "grep slow query src/*.py")) == ["cue", "file"]


def test_the_globs_of_one_command_share_a_limit(plain, monkeypatch):
    plain.learnings.write(learning("file", file_paths=["src/pay.py"]))
    listed = []
    monkeypatch.setattr(opened, "_names_within", lambda folder: listed.append(folder) or ["pay.py"] * 1000)
    globs = " ".join(f"*{number}" for number in range(200))
    assert given(ran(plain, f"cat src/*.py {globs}")) == ["file"] and len(listed) < 50
