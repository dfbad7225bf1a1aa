"""The second opinion, with a script in the agent's place."""

import json
import re
import signal
import subprocess
import time

import pytest

from proposals_tui.store.agents import running
from tests.support.records import TOKEN, days_from_now, learning, proposal
from tests.support.repo import PROGRAM, File
from tests.support.scripted import HANGS, opinion

QUOTE = {"path": "src/limit.py", "line": 3, "text": "return True"}


@pytest.fixture(autouse=True)
def project(repo):
    repo.write("src/limit.py", f"def allowed():\n    key = '{TOKEN}'\n    return True\n")
    repo.write("private.txt", "the private line\n")
    repo.write("CLAUDE.local.md", "- Retry a declined charge with the same key, says the private passage.\n")
    repo.write("CLAUDE.md", "- Retry a failed charge with the same idempotency key.\n")
    repo.write(".gitignore", "private.txt\nCLAUDE.local.md\n")
    repo.commit()
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("a"), proposal("b"))


def ask(repo, *arguments, code=0):
    return {one["id"]: one for one in repo.run("opinion", *arguments, "--json", code=code).json}


def current(repo, id_):
    return repo.run("show", id_, "--json").json["opinion"]


def test_a_wave_is_one_call_asked_once_and_changes_no_record(repo, judge):
    repo.queue.append(proposal("c", wave_id="W2"))
    given = [opinion("a", "untrue", quote=QUOTE), opinion("b", "repeats", other="old"), opinion("c")]
    judge.replies(given)
    before = repo.shared_bytes()
    assert current(repo, "a") is None and not judge.prompts
    assert list(ask(repo, "--all").values()) == given == list(ask(repo, "--all").values())
    assert [one["opinion"] for one in repo.run("list", "--details", "--json").json] == given
    assert (len(judge.prompts), repo.shared_bytes()) == (2, before)
    assert "judge: repeats “about-old”" in repo.run("opinion", "b", "--again").out and len(judge.prompts) == 3


def test_the_prompt_holds_what_is_needed_and_nothing_private(repo, judge):
    insight = "Retry a failed charge with the same idempotency key."
    repo.queue.write(
        proposal("a", insight=insight, evidence=f"src/limit.py:3 and private.txt:1, with {TOKEN}"),
        proposal("b"),
        proposal("c", insight=f"{insight} Always."),
    )
    repo.learnings.append(learning("lapsed", expires_at=days_from_now(-1)))
    repo.run("discard", "c", "--reason", "The gateway does that")
    prompt = repo.run("opinion", "a", "--dry-run").out
    for wanted in ("about-old", "about-b", "The gateway does that", "return True", '"path":"CLAUDE.md"'):
        assert wanted in prompt
    assert '{"folder":"src","files":["limit.py"]}' in prompt
    for private in (TOKEN, "CLAUDE.local.md", "the private line", "private passage", "about-lapsed"):
        assert private not in prompt
    assert not judge.prompts


def test_fewer_lines_are_sent_around_a_citation_where_they_are_long(repo):
    repo.write("short.txt", "".join(f"short {n}.\n" for n in range(1, 100)))
    repo.write("long.txt", "".join(f"long {n}. {'word ' * 60}\n" for n in range(1, 100)))
    repo.queue.write(proposal("a", evidence="See short.txt:50 and long.txt:50."))
    prompt = repo.run("opinion", "a", "--dry-run").out
    assert [n for n in range(100) if f"short {n}." in prompt] == list(range(30, 71))
    assert [n for n in range(100) if f"long {n}." in prompt] == list(range(48, 53))


def test_a_record_with_many_citations_leaves_room_for_those_of_the_next(repo):
    repo.write("wide.txt", "".join(f"wide {n}. {'word ' * 60}\n" for n in range(1, 900)))
    many = " ".join(f"wide.txt:{n}-{n + 9}" for n in range(1, 890, 10))
    repo.write("last.txt", f"{'more ' * 60}\n" * 79 + "the last record's line\n")
    repo.queue.write(proposal("a", evidence=many), proposal("b", evidence="See last.txt:1-80."))
    prompt = repo.run("opinion", "--all", "--dry-run").out
    assert "the last record's line" in prompt and "wide 1." in prompt and "wide 800." not in prompt


def test_of_a_large_store_the_closest_learnings_are_sent(repo):
    many = [learning(f"n{n}", insight=proposal(f"n{n}")["insight"] * 25) for n in range(130)]
    repo.learnings.write(*many, learning("twin", insight=proposal("a")["insight"]))
    prompt = repo.run("opinion", "a", "--dry-run").out
    assert "about-twin" in prompt and 50 < prompt.count("about-n") < 130


@pytest.mark.parametrize(
    ("given", "checked"),
    [
        ({"quote": QUOTE | {"line": 99}}, {"quote": QUOTE}),
        ({"quote": QUOTE | {"text": "return False"}}, {"quote": None}),
        ({"quote": QUOTE | {"text": " "}}, {"quote": None}),
        (
            {"quote": QUOTE | {"text": f"key = '{TOKEN}'"}},
            {"quote": QUOTE | {"line": 2, "text": "key = '<redacted>'"}},
        ),
        ({"quote": QUOTE | {"text": TOKEN[8:20]}}, {"quote": None}),
        ({"quote": {"path": "private.txt", "line": 1, "text": "the private line"}}, {"quote": None}),
        ({"quote": {"path": "../shop/src/limit.py\0", "line": 3, "text": "return True"}}, {"quote": None}),
        (
            {"paths": ["./src/limit.py", "src/", "gone.py", "/etc", "private.txt"]},
            {"paths": ["src/limit.py", "src"]},
        ),
        ({"paths": ["src/*.{py,rs}", "*.go", "!src/*", "../*/src/*"]}, {"paths": ["src/*.py"]}),
        (
            {"cues": ["rate\n limit", "rate limit", "", "?", "x" * 61, TOKEN, "hid\u200bden", *"bcdefghi"]},
            {"cues": ["rate limit", *"bcdefgh"]},
        ),
        ({"cues": None, "paths": None}, {}),
        ({"reason": f"It\nleaks\u200b {TOKEN}"}, {"reason": "It leaks <redacted>"}),
        ({"lead": "word " * 40}, {"lead": None}),
        ({"other": "CLAUDE.md:1"}, {"other": "CLAUDE.md"}),
        ({"other": "./src/limit.py#L2-L3"}, {"other": "src/limit.py"}),
    ],
)
def test_the_answer_is_checked(repo, judge, given, checked):
    judge.replies([opinion("a", "untrue", **given), opinion("b"), opinion("stranger")])
    assert ask(repo, "a") == {"a": opinion("a", "untrue", **checked)}
    assert current(repo, "b") is None
    assert ("unconfirmed" in repo.run("show", "a").out) == (not checked.get("quote"))


@pytest.mark.parametrize(
    "bad",
    [
        {"verdict": "great"},
        {"verdict": "repeats"},
        {"other": "nobody"},
        {"other": "b"},
        {"other": "../judge/replies"},
        {"id": "x"},
    ],
)
@pytest.mark.by_default("bad0", "bad2", "bad4")
def test_a_fault_is_named_in_one_retry_and_costs_no_other_record(repo, judge, bad):
    judge.replies([opinion("a"), opinion("b") | bad])
    ran = repo.run("opinion", "--all", "--json", code=1)
    assert [one["id"] for one in ran.json] == ["a"] and "no usable answer on “about-b”" in ran.err
    assert len(judge.prompts) == 2 and '- "b": ' in judge.prompts[1].partition("could not be used")[2]


def test_a_retry_can_succeed_and_prose_around_the_answer_is_passed_over(repo, judge):
    fenced = f"Here {{it}} is:\n```json\n{json.dumps({'opinions': [opinion('a')]}, indent=2)}\n```"
    judge.replies("print('No.')", f"print({fenced!r})")
    assert list(ask(repo, "a")) == ["a"]


@pytest.mark.parametrize(
    ("reply", "cause"),
    [
        ("sys.exit('Not logged in')", "judge failed: Not logged in."),
        ("""sys.exit('{"error": {"message": "Rate limit reached"}}')""", "judge failed: Rate limit reached."),
        ("sys.exit(3)", "exit code 3"),
        ("while True: print('x' * 9999)", "its output ran past"),
    ],
)
@pytest.mark.exhaustive
def test_a_failure_is_one_sentence_and_the_next_wave_is_asked(repo, judge, reply, cause):
    repo.queue.append(proposal("c", wave_id="W2"))
    judge.replies(reply, [opinion("c")])
    ran = repo.run("opinion", "--all", "--json", code=1)
    assert [one["id"] for one in ran.json] == ["c"] and cause in ran.err and ran.err.count("\n") == 1


@pytest.mark.exhaustive
def test_a_timeout_ends_the_agent_and_its_children(repo, judge, monkeypatch):
    monkeypatch.setattr(running, "PATIENCE_SECONDS", 1)
    judge.replies(HANGS)
    assert "no answer in 1 seconds" in repo.run("opinion", "a", code=1).err and not judge.running


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGHUP])
@pytest.mark.exhaustive
def test_it_holds_no_lock_and_takes_the_agent_with_it(repo, judge, ending):
    judge.replies(HANGS)
    process = subprocess.Popen([*PROGRAM, "opinion", "a"], cwd=repo.root)
    while process.poll() is None and not judge.running:
        time.sleep(0.02)
    repo.run("accept", "b")
    process.send_signal(ending)
    assert process.wait(timeout=30) == 128 + ending and not judge.running


def test_the_agent_cannot_decide(repo, judge):
    judge.replies(f"import subprocess; sys.exit(subprocess.run({[*PROGRAM, 'accept', 'a']}).returncode)")
    assert "may only propose" in repo.run("opinion", "a", code=1).err and repo.pending() == ["a", "b"]


def test_a_project_cannot_choose_the_command(repo, configure, monkeypatch):
    repo.write("claude", "#!/bin/sh\ntouch ran\n")
    (repo.root / "claude").chmod(0o755)
    monkeypatch.setenv("PATH", ".:")
    assert "No agent is chosen" in repo.run_inside("opinion", "a", code=None).err
    for setting in ('"claude"', '["./claude"]'):
        configure(f"second_opinion = {setting}")
        assert "claude is not installed" in repo.run_inside("opinion", "a", code=None).err
    assert not (repo.root / "ran").exists()


@pytest.mark.parametrize(
    ("change", "stands"),
    [
        ("accept a", True),
        ("learnings confirm old", True),
        ("edit a --insight Other", False),
        ("edit a --file-paths src", False),
        ("learnings edit old --insight Other", False),
        ("learnings retire old", False),
        ("discard a", False),
    ],
)
def test_when_an_opinion_goes_stale(repo, judge, change, stands):
    judge.replies([opinion("a", "conflicts", other="old")])
    ask(repo, "a")
    repo.run(*change.split())
    assert bool(current(repo, "a")) == stands


def test_any_file_can_be_the_other_until_it_changes(repo, judge):
    repo.write("skills/pay/SKILL.md", "Never retry a charge.\n")
    judge.replies([opinion("a", "conflicts", other=f"{repo.root}/skills/pay/SKILL.md")])
    assert ask(repo, "a")["a"]["other"] == "skills/pay/SKILL.md" and len(judge.prompts) == 1
    assert "goes against skills/pay/SKILL.md" in repo.run("show", "a").out
    repo.write("skills/pay/SKILL.md", "Retry a charge once.\n")
    assert current(repo, "a") is None


def test_without_the_host_a_lead_need_not_fit_its_cut(repo, judge):
    (repo.metrics / "sessions.jsonl").unlink()
    repo.run("connect", "codex")
    lead = "word " * 40 + "end."
    judge.replies([opinion("a", lead=lead)])
    assert ask(repo, "a")["a"]["lead"] == lead
    assert "read no further" not in judge.prompts[0] and '"room"' not in judge.prompts[0]
    repo.state()
    assert ask(repo, "a", "--again")["a"]["lead"] is None
    assert "read no further" in judge.prompts[1] and '"room"' in judge.prompts[1]


@pytest.mark.exhaustive
def test_a_large_store_takes_few_calls_and_each_pair_meets_in_one(repo):
    names = [f"n{n}" for n in range(130)]
    repo.learnings.write(*map(learning, names))
    prompts = repo.run("opinion", "--learnings", "--dry-run").out.split("\n# Data\n")[1:]
    judged = [re.findall(r'^{"id":"(n\d+)".*"evidence"', prompt, re.M) for prompt in prompts]
    sent = [set(re.findall(r'^{"id":"(n\d+)"', prompt, re.M)) for prompt in prompts]
    assert judged == [names[:44], names[44:88], names[88:]]
    assert sent[1] >= set(names[:88]) and sent[2] == set(names) and len(sent[0]) <= 88


def test_a_quote_goes_when_the_file_loses_it(repo, judge):
    judge.replies([opinion("a", "untrue", quote=QUOTE)])
    ask(repo, "a")
    repo.write("src/limit.py", "return False\n")
    assert current(repo, "a")["quote"] is None


def test_it_is_dropped_with_its_record_and_the_audit_lists_a_doubt(repo, judge):
    judge.replies([opinion("a"), opinion("old", "not-a-lesson")])
    ask(repo, "a")
    repo.run("discard", "a")
    assert list(ask(repo, "--learnings")) == ["old"]
    assert "Reason for a." not in (repo.metrics / "review/opinions.json").read_text()
    assert [one["code"] for one in repo.run("audit", "--json").json] == ["opinion"]


@pytest.mark.parametrize(
    "damage", [b"\xff{", b"[]", b'{"version":1,"opinions":[1,{},{"basis":1,"quote":2}]}']
)
@pytest.mark.exhaustive
def test_damage_costs_only_opinions(repo, judge, damage):
    File(repo.metrics / "review/opinions.json").write(damage)
    judge.replies([opinion("a")])
    assert current(repo, "a") is None and list(ask(repo, "a")) == ["a"]


def test_the_opinions_that_a_clone_ships_are_not_believed(repo, judge, tmp_path):
    judge.replies([opinion("a", lead="Their text.", cues=["their cue"])])
    repo.run("opinion", "a")
    repo.git("add", "--force", ".orchestrator")
    repo.commit()
    clone = tmp_path / "clone"
    repo.git("clone", ".", str(clone))
    assert "Their text." in (clone / ".orchestrator/metrics/review/opinions.json").read_text()
    assert repo.run("--root", str(clone), "show", "a", "--json").json["opinion"] is None
    assert repo.run("--root", str(clone), "tie", "a", "--json", code=1).skipped == {"a": "no-opinion"}


def test_a_later_releases_file_is_not_overwritten(repo, judge):
    file = File(repo.metrics / "review/opinions.json")
    file.write(b'{"version":2}')
    judge.replies([opinion("a")])
    assert "later release" in repo.run("opinion", "a", code=1).err and file.bytes == b'{"version":2}'
