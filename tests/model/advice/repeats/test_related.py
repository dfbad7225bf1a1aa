"""tests/data/related is about an invented shop. It is model-written and model-labelled."""

import random
from itertools import combinations
from pathlib import Path

import pytest

from proposals_tui.model.advice.repeats.related import (
    NOISE,
    RelatedIndex,
    Source,
    best_first,
    likeness_in_words,
    shortlist,
)
from proposals_tui.model.advice.wording.matching import SIMILAR, TextIndex
from proposals_tui.model.records.line import Line
from tests.support.records import learning, proposal, without
from tests.support.related import indexed, lines, snapshot_of
from tests.support.repo import File


def load(name, make):
    rows = File(Path(__file__).parents[3] / f"data/related/{name}.jsonl").records
    return rows, [make(row["key"], **without(row, "key", "restates", "kind")) for row in rows]


def test_restated_learnings_are_found(repo):
    labels, queued = load("proposals", proposal)
    repo.queue.write(*queued)
    repo.learnings.write(*load("learnings", learning)[1])
    first = top_three = named = false_alarms = 0
    for label, shown in zip(labels, repo.run("list", "--json", "--details").json, strict=True):
        ranked = [related["id"] for related in shown["related"] if related["source"] == "learnings"]
        warned = {warning["id"] for warning in shown["warnings"]} & set(repo.learnings.ids)
        first += label["restates"] in ranked[:1]
        top_three += label["restates"] in ranked[:3]
        named += label["restates"] in warned
        false_alarms += bool(warned and not label["restates"])
    print(
        f"\nOf 50: first {first}, first three {top_three}, named {named}. Of 30 new: flagged {false_alarms}."
    )
    assert first >= 42
    assert top_three >= 44
    assert named >= 30
    assert false_alarms <= 3


def test_sources_and_expiry(repo):
    text = {"insight": "Seed one database for each test worker"}
    repo.queue.write(proposal("p", **text), proposal("twin", **text))
    repo.learnings.write(learning("live", **text), learning("dead", expires_at="2020-01-01", **text))
    repo.rejected.write(proposal("refused", **text))
    related = repo.run("show", "p", "--json").json["related"]
    assert {r["id"]: r["source"] for r in related} == {
        "twin": "queue",
        "live": "learnings",
        "refused": "discarded",
    }
    assert [r["score"] for r in related] == sorted((r["score"] for r in related), reverse=True)


def stored(name, insight, **fields):
    return Line.of(learning(name, insight=insight, **fields))


def pairs(index):
    return [(pair.one.id, pair.other.id, pair.score, pair.conflict) for pair in index.close_pairs() if pair]


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("运行集成测试之前必须先执行数据库迁移", "集成测试前要先跑数据库迁移脚本"),
        ("金额一律用整数分存储，不要用浮点数", "存储金额时使用整数的分，避免浮点数"),
        ("支付回调必须验证签名后再处理", "处理支付回调之前先校验签名"),
        (
            "統合テストの前にデータベースのマイグレーションを実行する",
            "マイグレーションを済ませてから統合テストを走らせること",
        ),
        ("ต้องรันการย้ายฐานข้อมูลก่อนการทดสอบ", "ก่อนทดสอบให้ย้ายฐานข้อมูลก่อน"),
    ],
)
def test_restatements_in_scripts_without_spaces(one, other):
    store = [stored("a", one), stored("b", other), stored("c", "日志里不要记录用户的密码")]
    assert [(one, other, conflict) for one, other, _, conflict in pairs(indexed(store))] == [("b", "a", None)]


def test_distinct_learnings_are_not_called_alike():
    assert len({id_ for pair in pairs(indexed(lines("learnings"))) for id_ in pair[:2]}) <= 5


def test_pairs_come_once_and_agree_with_each_records_own_search():
    store = lines("learnings") + lines("proposals")
    index = indexed(store)
    found = {frozenset(pair[:2]): pair[2] for pair in pairs(index)}
    assert len(found) == len(pairs(index))
    similar = {frozenset((a.id, b.id)) for a, b in combinations(store, 2) if index.score(a, b) >= SIMILAR}
    assert len(similar - found.keys()) <= 1
    own = {frozenset((line.id, one.line.id)): one.score for line in store for one in index.scored(line)}
    assert found.items() <= own.items()


def test_copies_and_a_reversal_among_them():
    store = [stored(name, "Retry a failed payment.", subject="s") for name in "ab"]
    found = pairs(indexed([*store, stored("c", "Never retry a failed payment.", subject="s")]))
    assert {(one, other, bool(conflict)) for one, other, _, conflict in found} == {
        ("b", "a", False),
        ("c", "a", True),
        ("c", "b", True),
    }


def test_pairs_follow_a_change():
    store, proposals = lines("learnings"), lines("proposals")
    index = indexed(store + proposals[:10])
    before = pairs(index)
    changed = store[:30] + store[40:] + proposals[:14]
    assert sorted(pairs(indexed(changed, index))) == sorted(pairs(indexed(changed))) != sorted(before)


def test_a_learning_expires_while_the_files_stay_the_same():
    line, index = stored("a", "Seed one database for each worker"), RelatedIndex()
    snapshot = snapshot_of([line])
    for now, source in ((line.expires - 1, Source.LEARNINGS), (line.expires, Source.EXPIRED)):
        list(index.catch_up(snapshot, now))
        assert [one.source for one in index.scored(stored("b", line.insight))] == [source]


@pytest.mark.parametrize("seed", range(20))
def test_abandoned_and_interleaved_work_leaves_the_index_whole(seed):
    rng, index = random.Random(seed), RelatedIndex()
    pool = lines("learnings")[:8] + lines("relations")[:4]
    stores = [rng.sample(pool, rng.randint(0, len(pool))) for _ in range(4)]
    snapshots = [snapshot_of(store) for store in stores]
    running = []
    for _ in range(150):
        if not running or rng.random() < 0.1:
            starts = (
                index.catch_up(rng.choice(snapshots), 0),
                index.scored(rng.choice(pool)),
                index.close_pairs(),
            )
            running = [*running[-3:], rng.choice(starts)]
        next(rng.choice(running), None)
    list(index.catch_up(snapshots[0], 0))
    fresh = indexed(stores[0])
    for line in pool:
        assert set(index.scored(line)) == set(fresh.scored(line))


def test_a_conflict_keeps_its_place_in_the_shortlist():
    story = "The gateway timed out for several charges during the spring sale, and support had to refund them"
    store = [stored(f"like-{name}", f"{story} {name}.") for name in "abcdefghij"]
    store.append(stored("rival", "Fonts load late on the product page. Never squash."))
    ranked = best_first(indexed(store).scored(stored("new", f"{story}. Always squash.")))
    assert [one.line.id for one in shortlist(ranked) if one.conflict] == ["rival"]


def test_likeness_in_words():
    assert [likeness_in_words(score) for score in (1, 0.6, SIMILAR, NOISE, 0.05)] == [
        "nearly the same",
        "very similar",
        "similar",
        "loosely related",
        "unrelated",
    ]


def test_the_index_outgrows_its_short_numbers():
    index = TextIndex()
    index.add("seed one database for each worker")
    for number in range(2**16):
        index.add(str(number % 2))
        index.remove(str(number % 2))
    index.add("each worker gets its own database")
    assert index.candidates("seed one database for each worker", 5) == ["each worker gets its own database"]
