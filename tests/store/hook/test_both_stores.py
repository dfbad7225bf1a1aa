"""The hook gives the user's own lessons beside the project's, and neither store can act on the other."""

import json
import re
import shlex
import shutil

import pytest

from proposals_tui.store.hook.hook import answer
from tests.support.hook import about_to, event, given, ran, read, shown, stopped, told, typed
from tests.support.records import days_from_now, learning, proposal
from tests.support.repo import Repo


def by_users_hook(an_event, agent="claude"):
    """Returns all that the hook in the user's own settings prints."""
    return json.dumps(answer(agent, an_event, for_user=True))


def ids_in(text):
    return sorted(re.findall(r"- \[(\w+)\] ", text))


def counts(store, id_):
    delivered = store.run("show", id_, "--json").json["delivered"]
    return [delivered[key] for key in ("count", "stops", "overridden")]


def test_each_trigger_applies_and_counts_in_the_store_that_holds_it(plain, mine):
    triggers = {"any": {}, "cue": {"cues": ["release notes"]}, "glob": {"file_globs": ["*.py"]}}
    triggers["guard"] = {"guards": ["run git stash"]}
    mine.learnings.write(*(learning(name, insight="A whim.", **its) for name, its in triggers.items()))
    plain.learnings.write(*(learning(name, insight="A whim.", **its) for name, its in triggers.items()))
    for name, an_event in {
        "any": event(plain),
        "cue": typed(plain, "the release notes"),
        "glob": read(plain),
    }.items():
        text = told(an_event)
        assert text.count(f"- [{name}] ") == 2 and text.count(f"- [{name}] (The user's own) ") == 1
        assert counts(mine, name) == counts(plain, name) == [1, 0, 0]
    assert [stopped(about_to(plain, "git stash")) for _ in "12"] == [["guard", "guard"], []]
    assert counts(mine, "guard")[1:] == counts(plain, "guard")[1:] == [1, 1]


def test_a_project_neither_holds_nor_marks_nor_rests_an_own_lesson(plain, mine):
    mine.learnings.write(learning("same", insight="Private whim.", guards=["run git stash"], cues=["tidy"]))
    plain.learnings.write(learning("same", guards=["run make"], for_user=True))
    plain.queue.write(proposal("a", replaces="same"), proposal("b", replaces="same", for_user=True))
    plain.git("add", "--force", ".orchestrator")
    assert "user's own" not in json.dumps(answer("claude", about_to(plain, "make")))
    assert not stopped(about_to(plain, "make")) and stopped(about_to(plain, "git stash"))
    assert told(typed(plain, "tidy up")).endswith("Private whim.")
    assert not any(b"whim" in content or b"stash" in content for content in private_files(plain))


def test_an_own_lesson_that_is_disputed_here_says_so(plain, mine):
    mine.learnings.write(learning("own", guards=["run make"]))
    plain.queue.write(proposal("a", replaces="own", for_user=True))
    assert "(Disputed" in json.dumps(answer("claude", about_to(plain, "make")))
    assert "(Disputed" in plain.run("recall").out


def test_a_correction_for_the_user_disputes_only_an_own_lesson(plain, mine):
    for store, name in ((plain, "team"), (mine, "own")):
        store.learnings.write(learning(name, cues=[name]))
        store.queue.write(proposal("a", replaces=name, for_user=True))
    assert "(Disputed" not in told(typed(plain, "team"))
    assert "(Disputed" in told(typed(plain, "own"))


def private_files(repo):
    return [content for path, content in repo.all_bytes().items() if ".orchestrator" in path.parts]


@pytest.mark.parametrize("strong", ["own", "team"])
def test_the_two_share_one_reply(plain, mine, strong):
    for name, store in {"own": mine, "team": plain}.items():
        fields = {"confidence": 0.9 if name == strong else 0.5, "insight": "Long. " * 60}
        store.learnings.write(
            *(learning(f"{name}{n}", **fields) for n in range(30)),
            *(learning(f"{name}c{n}", cues=["deploy"], **fields) for n in range(5)),
            *(learning(f"{name}f{n}", file_globs=["*.py"], **fields) for n in range(6)),
            *(learning(f"{name}g{n}", guards=["run make"], **fields) for n in range(5)),
        )
    briefing = told(event(plain, session_id="other"))
    replies = [
        *map(given, [event(plain), typed(plain, "deploy"), read(plain)]),
        stopped(about_to(plain, "make")),
    ]
    assert list(map(len, replies)) == [13, 3, 5, 4]
    assert [sum(id_.startswith("own") for id_ in ids) for ids in replies] == [6, 2, 3, 2]

    def previewed(*arguments):
        return [pick["id"] for pick in plain.run("preview", "--agent", "claude", "--json", *arguments).json]

    assert [previewed(), previewed("--prompt", "deploy"), previewed("--files", "src/pay.py")] == replies[:3]
    assert set(replies[3]) < set(previewed("--command", "make"))
    assert plain.run("preview", "--agent", "claude").out.split("\n")[:16] == briefing.split("\n")[:16]
    assert plain.run("recall", "long").out.count("(The user's own)") == 5


def test_a_project_with_no_lessons_yet_is_a_project(plain, mine):
    mine.learnings.write(learning("own"))
    plain.queue.write(proposal("a"))
    assert "This project keeps" in told(event(plain)) and shown(plain, "other").startswith("1 proposal waits")


def test_without_own_lessons_nothing_is_made_or_said(plain, mine):
    assert answer("claude", event(plain)) == {}
    plain.learnings.write(learning("team"))
    assert given(event(plain)) == ["team"] and shown(plain, "other") == ""
    assert not mine.root.exists()


def test_a_clone_says_nothing_through_the_users_hook_until_it_is_connected(plain, mine, tmp_path):
    mine.learnings.write(learning("own"))
    plain.run("connect", "codex")
    plain.learnings.write(learning("team"), learning("guard", guards=["run make"]))
    plain.queue.write(proposal("a"))
    plain.git("add", "--force", "--all")
    plain.commit()
    plain.git("clone", ".", tmp_path / "clone")
    shutil.copytree(plain.root, tmp_path / "copy")
    for name in ("clone", "copy"):
        other = Repo(tmp_path / name)
        before = other.all_bytes()
        said = by_users_hook(event(other, session_id=name)) + by_users_hook(about_to(other, "make"))
        assert ids_in(said) == ["own"] and "waits" not in said and other.all_bytes() == before
        other.run("connect", "codex")
        assert ids_in(by_users_hook(event(other, session_id=f"{name} again"))) == ["own", "team"]
        other.run("connect", "codex", "--remove")
        assert ids_in(by_users_hook(event(other, session_id=f"{name} last"))) == ["own"]


@pytest.mark.parametrize("was_connected", [True, False])
def test_disconnecting_in_a_copy_does_not_vouch_for_its_other_connections(plain, tmp_path, was_connected):
    plain.run("connect", "codex")
    plain.run("connect", "gemini")
    plain.learnings.write(learning("team"))
    copy = Repo(shutil.copytree(plain.root, tmp_path / "copy"))
    if was_connected:
        copy.run("connect", "codex")
    for repo in (plain, copy):
        repo.run("connect", "codex", "--remove")
    assert ids_in(by_users_hook(event(copy))) == []
    assert ids_in(by_users_hook(event(plain, session_id="other"))) == ["team"]


@pytest.mark.parametrize("is_connected", [True, False])
@pytest.mark.parametrize("users_is_first", [True, False])
def test_a_project_that_is_hooked_both_ways_is_told_once(plain, mine, is_connected, users_is_first):
    if is_connected:
        plain.run("connect", "codex")
    mine.learnings.write(learning("own"), learning("cue", cues=["tidy"]), learning("g", guards=["run make"]))
    mine.queue.write(proposal("a"))
    plain.learnings.write(learning("team"))

    def by_both(an_event):
        order = [users_is_first, not users_is_first]
        return json.dumps([answer("codex", an_event, for_user=for_user) for for_user in order])

    for source in ("startup", "compact"):
        start = by_both(event(plain, source=source))
        assert ids_in(start) == ["own", "team"]
        assert start.count("This project keeps") == start.count("Of your own, 1 proposal waits") == 1
        assert start.count("Other types are") == start.count("arrives when they come up") == 1
        assert ids_in(by_both(typed(plain, "tidy"))) == ["cue"]
    first, repeat = (about_to(plain, "make", fields={"tool_use_id": id_}) for id_ in "12")
    assert by_both(first).count("deny") == 1 and "deny" not in by_both(repeat)
    assert counts(mine, "g")[1:] == [1, 1]


@pytest.mark.parametrize("is_connected", [True, False])
def test_copilots_last_reply_to_a_prompt_has_it_all(plain, mine, is_connected):
    """It passes on only that one."""
    if is_connected:
        plain.run("connect", "copilot")
    mine.learnings.write(learning("own"), *(learning(f"cue{n}", cues=["tidy"]) for n in range(5)))
    plain.learnings.write(learning("team"))
    prompt = {"sessionId": "s", "cwd": str(plain.root), "prompt": "tidy", "timestamp": 1}
    replies = [answer("copilot", prompt, for_user=for_user) for for_user in (True, False)]
    *cues, own, team = ids_in([*filter(None, replies)][-1]["additionalContext"])
    assert (len(cues), own, team) == (3, "own", "team") and counts(mine, "own")[0] == 1


def test_copilot_is_briefed_though_its_start_comes_between_the_replies_to_a_prompt(plain, mine):
    plain.run("connect", "copilot")
    plain.learnings.write(learning("team"))
    session = {"sessionId": "s", "cwd": str(plain.root), "timestamp": 1}
    answer("copilot", session | {"prompt": "tidy"}, for_user=True)
    assert answer("copilot", session | {"source": "new"}, for_user=True) == {}
    last = answer("copilot", session | {"prompt": "tidy"})["additionalContext"]
    assert "This project keeps" in last and ids_in(last) == ["team"]


def test_two_hooks_that_run_in_turn_bring_no_more_than_one(plain, mine):
    plain.run("connect", "codex")
    mine.learnings.write(*(learning(f"own{n}", file_globs=["*.py"]) for n in range(7)))
    for expected in (5, 2):
        replies = [answer("codex", read(plain), for_user=for_user) for for_user in (True, False)]
        assert len(ids_in(json.dumps(replies))) == expected


def test_remember_this_goes_to_the_own_queue_of_a_user_in_a_clone(plain, mine):
    plain.learnings.write(learning("team"))
    before = plain.all_bytes()
    briefing = answer("claude", event(plain), for_user=True)["hookSpecificOutput"]["additionalContext"]
    command = re.search(r"(?m)^\S+ propose .*$", briefing)[0]
    assert plain.spawn(*shlex.split(command)[1:]).json["review"].endswith("`proposals-tui --mine`.")
    assert len(mine.queue.records) == 1 and plain.all_bytes() == before
    assert "run `proposals-tui --mine`" in by_users_hook(ran(plain, command))


def test_the_person_is_told_once_that_a_proposal_waits(plain):
    def after(command):
        return answer("claude", ran(plain, command)).get("systemMessage", "")

    plain.queue.write(proposal("earlier", created_at=days_from_now(-0.001)))
    told(event(plain))
    assert after("proposals-tui propose --type nonsense") == ""
    plain.queue.append(proposal("new", created_at=days_from_now(0)))
    assert after("ls") == ""
    assert after("proposals-tui propose --type x").endswith("run `proposals-tui`.")
    assert after("proposals-tui propose --type x") == ""


def test_a_dispute_in_the_private_queue_is_told_and_marked(repo, mine):
    mine.learnings.write(learning("own"))
    command = re.search(r"(?m)^\S+ propose .*$", told(event(repo)))[0]
    repo.run(*shlex.split(command)[1:], "--replaces", "own")
    assert not repo.queue.records and "waits" in answer("claude", ran(repo, command))["systemMessage"]
    assert "(Disputed" in told(event(repo, session_id="next"))
    assert not any(learning("own")["insight"].encode() in content for content in private_files(repo))


def test_a_projects_guards_work_where_the_users_store_cannot_be_written(plain, mine):
    mine.learnings.write(learning("own"))
    (mine.metrics / "review").write_text("in the way")
    plain.learnings.write(learning("g", guards=["run make"]))
    assert [stopped(about_to(plain, "make")) for _ in "12"] == [["g"], []]
    assert sorted(given(event(plain))) == ["own"]
