"""What a lesson cites, who gets it, and the commands that fix either."""

import pytest

from tests.support.records import days_from_now, learning, proposal

STORY = "The gateway was slow for most of the second wave, and several charges timed out. "
POINT = "Retry with the same key."


def strong(count, **fields):
    return [
        learning(f"s{n}", confidence=0.9 + n / 100, created_at=days_from_now(0), **fields)
        for n in range(count)
    ]


def reach(repo, id_):
    return repo.run("show", id_, "--json").json["reach"]


def test_each_status_and_whom_a_proposal_displaces(repo):
    ruled = learning("ruled")
    path = repo.rule(ruled)
    repo.learnings.write(*strong(4), ruled, learning("spent", confidence=0.3))
    repo.queue.write(proposal("weak"), proposal("scoped", file_paths=["a.py"]), proposal("top", confidence=1))
    statuses = {id_: reach(repo, id_)["status"] for id_ in ("ruled", "spent", "scoped", "s0", "weak", "top")}
    assert list(statuses.values()) == ["rule", "never", "files", "general", "by-task", "general"]
    assert (reach(repo, "top")["displaces"], reach(repo, "ruled")["rule"]) == (["s0"], path)
    assert reach(repo, "top")["message"] in repo.run("show", "top").out
    assert [one["reach"] for one in repo.run("list", "--details", "--json").json][2] == reach(repo, "top")


def test_preview_is_what_the_host_gives_once_the_proposal_is_accepted(repo, host):
    repo.learnings.write(*strong(5), learning("near", file_paths=["src/pay"]))
    repo.queue.write(proposal("p", file_paths=["src/pay/retry.ts"]))
    flags = ("preview", "--files", "src/pay/retry.ts,b.ts", "--task", "about s0")
    without, counted = repo.run(*flags, "--json").json, repo.run(*flags, "--with", "p", "--json").json
    assert [pick["id"] for pick in without if pick["tier"] == "files"] == ["near"]
    repo.run("accept", "p")
    scope = {"file_paths": ["src/pay/retry.ts", "b.ts"], "text": "about s0"}
    given = host.call("learnings/select", "selectLearningsFromFile", repo.learnings.path, scope, {})
    assert [pick["id"] for pick in counted] == [entry["id"] for entry in given["entries"]]
    assert repo.run(*flags).out.splitlines() == [pick["line"] for pick in counted]
    assert "No pending proposal" in repo.run("preview", "--with", "p", code=1).err


@pytest.mark.parametrize("command", [("edit",), ("learnings", "edit")])
def test_cited_paths_and_lead_are_one_undo(repo, command):
    repo.write("src/old.py", "one\n")
    repo.write("app/[slug]/page.tsx", "two\n")
    commit = repo.commit()
    repo.git("mv", "src/old.py", "src/new.py")
    repo.commit()
    fields = {
        "insight": STORY * 2 + POINT,
        "evidence": f"[slug]/page.tsx:9 in {commit}",
        "file_paths": ["src/old.py"],
    }
    file = repo.queue if command == ("edit",) else repo.learnings
    file.write(proposal("a", **fields))
    before, shown = file.bytes, repo.run("show", "a", "--json").json
    assert [(cite["kind"], cite["state"]) for cite in shown["cites"]] == [
        ("file", "past-end"),
        ("commit", "found"),
        ("file", "moved"),
    ]
    assert "src/old.py has moved to src/new.py" in repo.warnings("a")["stale-citation"]["message"]
    assert "no sentence 4" in repo.run(*command, "a", "--lead", "4", code=1).err
    repo.run(*command, "a", "--cited-paths", "--lead", "3", "--evidence", "See [slug]/page.tsx:1")
    assert file.records[0]["file_paths"] == ["src/new.py", "app"]
    assert file.records[0]["insight"] == f"{POINT} {STORY}{STORY.strip()}"
    repo.run("undo")
    assert file.bytes == before


def test_a_new_warning_is_printed_and_holds_nothing_back(repo):
    repo.write("src/a.py", "")
    repo.rejected.write(proposal("refused", subject="again", insight="Same"))
    repo.queue.write(
        proposal("unscoped", evidence="See src/a.py"),
        proposal("personal", evidence="Ask anna" + "@" + "firma.de"),
        proposal("discarded-before", subject="again", insight="Same"),
    )
    said = repo.run("accept", "--all").err
    assert len(repo.learnings.ids) == 3
    assert all(f"{id_}: {id_}: " in said for id_ in repo.learnings.ids)


@pytest.mark.parametrize(
    "command",
    [
        ("learnings", "retire", "old"),
        ("learnings", "edit", "old", "--insight", "Other"),
        ("accept", "p", "--supersede", "old"),
    ],
)
def test_a_rule_is_said_to_live_on(repo, command):
    path = repo.rule(learning("old"))
    repo.learnings.write(learning("old"))
    repo.queue.write(proposal("p"))
    assert repo.warnings("old") == {}
    for flags in (["--dry-run"], []):
        assert f"Agents go on reading the rule {path}" in repo.run(*command, *flags).err
    assert path in repo.warnings("old")["rule-differs"]["message"]


def test_a_proposal_under_an_old_rules_key_is_warned(repo):
    repo.rule(learning("old"))
    repo.queue.write(proposal("p", subject="About Old"))
    assert (reach(repo, "p")["status"], list(repo.warnings("p"))) == ("rule", ["rule-differs"])


def test_an_action_that_lowers_reach_says_so(repo):
    rivals = strong(8, file_paths=["src/a.py", "src/z.py"])
    repo.learnings.write(
        *rivals, learning("old", confidence=0.8, created_at=days_from_now(0), file_paths=["src/a.py"])
    )
    repo.archive.write(learning("spent", confidence=0))
    repo.queue.write(proposal("p", file_paths=["x/1", "y/2", "z/3"]))
    assert "no longer get" in repo.run("merge", "p", "--into", "old").err
    assert "No agent gets it" in repo.run("learnings", "restore", "spent").err
    assert "No agent" not in repo.run("learnings", "confirm", "s0").err


@pytest.mark.parametrize(
    ("stored", "proposed"),
    [
        ("Always retry a failed payment", "Never retry a failed payment"),
        ("支付失败后要重试", "支付失败后不要重试"),
    ],
)
def test_an_accept_tells_of_a_conflict_in_a_store_too_large_to_index(repo, stored, proposed):
    repo.learnings.write(*(learning(f"s{n}") for n in range(700)), learning("rival", insight=stored))
    repo.queue.write(proposal("p", insight=proposed))
    assert "p: conflict: May reverse the learning “about-rival”" in repo.run("accept", "p").err


def test_a_prefix_means_the_proposal_though_a_learning_shares_it(repo):
    repo.learnings.write(learning("ab2"))
    repo.queue.write(proposal("ab1", confidence=0.2))
    assert "would not be among its lines" in repo.run("preview", "--with", "ab").err
