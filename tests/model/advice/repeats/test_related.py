"""tests/data/related is about an invented shop. It is model-written and model-labelled."""

from itertools import combinations
from pathlib import Path

import pytest

from proposals_tui.model.advice.repeats.related import (
    NOISE,
    Related,
    Source,
    likeness_in_words,
    shortlist,
)
from proposals_tui.model.records.line import Line
from proposals_tui.model.wording.conflicts import conflict_between
from proposals_tui.model.wording.matching import SIMILAR
from tests.support.records import learning, proposal, without
from tests.support.related import indexed, lines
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


def pairs(store):
    index = indexed(store)
    found = (
        (line, one) for at, line in enumerate(store) for one in index.related(line) if one.line in store[:at]
    )
    return [(line.id, one.line.id, one.score, one.conflict) for line, one in found if one.score >= SIMILAR]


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
    assert [(one, other, conflict) for one, other, _, conflict in pairs(store)] == [("b", "a", None)]


def test_distinct_learnings_are_not_called_alike():
    assert len({id_ for pair in pairs(lines("learnings")) for id_ in pair[:2]}) <= 5


@pytest.mark.exhaustive
def test_the_search_finds_what_comparing_every_pair_does():
    store = lines("learnings") + lines("proposals")
    index = indexed(store)
    similar = {(b.id, a.id) for a, b in combinations(store, 2) if index.score(a, b) >= SIMILAR}
    assert len(similar) > 30
    assert len(similar - {pair[:2] for pair in pairs(store)}) <= 1


def test_copies_and_a_reversal_among_them():
    store = [stored(name, "Retry a failed payment.", subject="s") for name in "ab"]
    found = pairs([*store, stored("c", "Never retry a failed payment.", subject="s")])
    assert {(one, other, bool(conflict)) for one, other, _, conflict in found} == {
        ("b", "a", False),
        ("c", "a", True),
        ("c", "b", True),
    }


@pytest.mark.parametrize("changed", [slice(None, None, -1), slice(10, None)])
def test_an_earlier_index_changes_no_answer(changed):
    store, asked = lines("learnings"), lines("proposals")[3]
    assert indexed(store[changed], indexed(store)).score(asked, store[50]) == indexed(store[changed]).score(
        asked, store[50]
    )


@pytest.mark.parametrize("naming", ["", " in {} and {}"])
def test_shared_paths_are_not_shared_wording(naming):
    paths = ["packages/storefront/src/checkout/pay.ts", "packages/storefront/src/checkout/cart.ts"]
    texts = ("Round every price only once", "Fonts must be preloaded by hand")
    store = [stored(text[:5], text + naming.format(*paths), subject=text, file_paths=paths) for text in texts]
    assert pairs(store) == []


def test_a_conflict_keeps_its_place_in_the_shortlist():
    alike = [Related(stored(name, "Same"), Source.LEARNINGS, 0.9) for name in "abcdefghij"]
    rival = Related(
        stored("rival", "Never squash."), Source.QUEUE, 0.2, conflict_between("Never squash", "Squash")
    )
    assert rival in shortlist([*alike, rival])


def test_likeness_in_words():
    assert [likeness_in_words(score) for score in (1, 0.6, SIMILAR, NOISE, 0.05)] == [
        "nearly the same",
        "very similar",
        "similar",
        "close",
        "close",
    ]
