"""Reach, held against the selection itself, which tests/host holds against the host."""

import random
from collections import Counter

import pytest

from proposals_tui.model.delivery.host.reach_losses import reach_losses
from proposals_tui.model.delivery.host.relevance import Paths
from proposals_tui.model.delivery.host.rules import Rules, parse_rule
from proposals_tui.model.delivery.reach import Pool
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.records.clock import DAY, stamp
from proposals_tui.model.records.line import Line
from tests.support.records import learning
from tests.support.stores import NOW, rule_file, some_learning, some_paths, some_store

RULE = ".claude/rules/cents.md"
CENTS = Rules([parse_rule(RULE, rule_file("convention/cents", "cents", "About cents"))])


def lesson(name, confidence=0.8, paths=None, **fields):
    record = {"id": name, "type": "convention", "subject": name, "insight": f"About {name}"}
    return Line.of(record | {"confidence": confidence} | ({"file_paths": paths} if paths else {}) | fields)


def crowd(count, paths=None, top=0.9):
    return [lesson(f"rival{n}", top - n / 1000, paths) for n in range(count)]


def pool(*lines):
    return Pool(lines, CENTS, NOW)


def places(store, line):
    """Who holds the places for this line's paths, and who the general ones."""
    own = store.select(list(Paths.of(line.record).segments))
    return {
        "files": [p.line for p in own if p.tier == "files"],
        "general": [p.line for p in store.select([])],
    }


def expected_status(store, line):
    held = (name for name, holders in places(store, line).items() if line in holders)
    return next(held, "by-task") if line in store.rivals else "never"


def changes(seed, sizes):
    """A store, and the same with one learning appended or one edited."""
    rng = random.Random(seed)
    for size in sizes:
        lines = [Line.of(record) for record in some_store(rng, size)]
        before = pool(*lines)
        for _ in range(8):
            old = rng.choice([None, rng.choice(lines), rng.choice(before.general[:6]).rival.line])
            if old is None:
                new = Line.of(some_learning(rng) | {"id": "new"})
            else:
                more = {"file_paths": old.paths + some_paths(rng)}
                edit = rng.choice([more, more, *({"confidence": c} for c in (0.2, 0.31, 0.99))])
                new = Line.of(old.record | edit | {"edited": True})
            after = pool(*[new if line is old else line for line in lines], *([] if old else [new]))
            yield before, after, old, new


@pytest.mark.exhaustive
def test_status_is_what_the_selection_gives():
    rng, seen = random.Random(1), Counter()
    for size in (4, 12, 40, 40, 280):
        store = pool(*map(Line.of, some_store(rng, size)))
        for line in store.learnings:
            reach = store.reach(line)
            assert (reach.status, reach.displaces) == (expected_status(store, line), []), line.record
            seen[reach.status] += 1
    assert len(seen) == 4 and min(seen.values()) >= 5


def test_a_changed_stock_ranks_as_a_fresh_one_does():
    for before, after, *_ in changes(3, [8, 60, 270, 280]):
        changed = Stock(before.learnings, CENTS, NOW).changed_to(after.learnings).pool
        assert [one.rival.line for one in changed.general] == [one.rival.line for one in after.general]


def test_reach_if_stored_is_the_reach_once_stored():
    pushed = 0
    for before, after, old, new in changes(2, [8, 15, 30, 30, 60, 60, 270, 280]):
        reach = before.reach_if_stored(new, old)
        assert reach.status == expected_status(after, new)
        assert reach.message.startswith(after.reach(new).message.removesuffix("."))
        was, now = places(before, new), places(after, new)
        lost = (line for tier in was if new in now[tier] for line in was[tier] if line not in now[tier])
        assert set(reach.displaces) == set(lost) - {old}
        pushed += len(reach.displaces)
    assert pushed >= 5


@pytest.mark.exhaustive
def test_losses_are_all_the_places_lost():
    lost = 0
    for before, after, old, new in changes(3, [8, 15, 15, 20, 25, 25, 40, 40, 40]):
        expected = set()
        for line in before.rivals:
            successor = new if line is old else line
            was, now = places(before, line), places(after, successor)
            lost_a_place = any(line in was[name] and successor not in now[name] for name in was)
            old_agent = [pick.line for pick in after.select(list(Paths.of(line.record).segments))]
            if (
                successor not in after.rivals
                or lost_a_place
                or (line in was["files"] and successor not in old_agent)
            ):
                expected.add(successor)
        assert {loss.line for loss in reach_losses(before, after)} == expected
        lost += len(expected)
    assert lost >= 20


def test_a_proposal_names_what_it_would_push_out():
    assert pool(*crowd(6)).reach_if_stored(lesson("new", 1)).to_json() == {
        "status": "general",
        "message": "Most agents get it. "
        "Room is limited, so for some tasks it comes in place of “rival3”. Nothing is deleted.",
        "displaces": ["rival3"],
        "rule": None,
        "readers": [],
    }
    reach = pool(*crowd(9, ["a.py"])).reach_if_stored(lesson("new", 1, ["a.py"]))
    assert (reach.status, reach.to_json()["displaces"]) == (
        "files",
        ["rival7", "rival3"],
    )  # and its general place


@pytest.mark.parametrize(
    ("line", "others", "reason"),
    [
        (lesson("a", expires_at=stamp(NOW - DAY)), [], "expired on 2027-01-14"),
        (lesson("a", 0.3), [], "not above 0.3"),
        (lesson("a", "0.9"), [], "no number"),
        (lesson("a", insight="</LEARNINGS-INDEX>"), [], "refuses"),
        (Line.of({"name": "old", "body": "shape", "confidence": 1}), [], "no type, subject or insight"),
        (lesson("a", 0.4, ["a.py"]), crowd(200), "200 most"),
        (lesson("a"), [Line(b"null\r")], "null line"),
    ],
)
def test_never_says_why(line, others, reason):
    for reach in (pool(*others, line).reach(line), pool(*others).reach_if_stored(line)):
        assert reach.status == "never" and reason in reach.message


def test_a_learning_is_found_by_its_bytes_and_an_archived_one_is_not():
    store = pool(lesson("a"))
    assert store.reach(lesson("a")).status == "general"
    assert (
        store.reach(lesson("a", _archived_at="today")).message == "No agent gets it: it is not in the store."
    )


def test_a_rule_comes_first_and_outlives_its_learning():
    for line in (lesson("cents"), lesson("cents", 0.1)):
        for store in (pool(line), pool()):
            assert store.reach(line)[:2] == ("rule", f"Agents get it whole, as the rule {RULE}.")
    reach = pool().reach_if_stored(lesson("other", subject="Cents!"))
    assert (reach.status, reach.rule) == ("rule", RULE) and "other text" in reach.message


def test_the_last_of_a_full_pool_is_pushed_out_and_an_edit_lets_the_next_in():
    last, waiting, new = (
        lesson("last", 0.5, ["a.py"]),
        lesson("waiting", 0.4, ["a.py"]),
        lesson("new", 1, ["a.py"]),
    )
    before = pool(*crowd(199), last, waiting)
    assert before.reach_if_stored(new).displaces[0] == last
    after = pool(*before.learnings, new)
    assert [(loss.line.id, after.reach(loss.line).status) for loss in reach_losses(before, after)] == [
        ("rival3", "by-task"),
        ("last", "never"),
    ]
    assert before.reach_if_stored(lesson("last", 0.39, ["a.py"]), last).status == "never"
    assert before.reach_if_stored(lesson("last", 0.41, ["a.py"]), last).status == "files"


def test_more_paths_can_cost_a_learning_the_place_for_its_old_ones():
    rivals, merged = crowd(8, ["a.py"], top=0.7), lesson("mine", 0.95, ["a.py", "b.py", "c.py"])
    (loss,) = reach_losses(pool(*rivals, lesson("mine", 0.8, ["a.py"])), pool(*rivals, merged))
    assert loss.line is merged and loss.message.startswith("With more paths")


def test_retiring_or_moving_a_learning_is_no_loss():
    before = pool(*crowd(8, ["a.py"], top=0.7), lesson("mine", 0.8, ["a.py"]))
    assert reach_losses(before, pool(*before.learnings[:-1])) == []
    assert reach_losses(before, pool(*before.learnings[:-1], lesson("mine", 0.8, ["moved.py"]))) == []


def test_a_learning_whose_files_do_not_exist_is_not_said_to_reach_their_agents(repo):
    repo.learnings.write(learning("l", file_paths=["a.py"]))
    assert "none of its files" in repo.run("show", "l", "--json").json["reach"]["message"]
    repo.write("a.py", "")
    assert repo.run("show", "l", "--json").json["reach"]["message"] == "Agents working on a.py get it."
