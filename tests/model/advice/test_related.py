"""tests/data/related is about an invented shop. It is model-written and model-labelled."""

from pathlib import Path

from tests.support.records import learning, proposal, without
from tests.support.repo import File


def load(name, make):
    rows = File(Path(__file__).parents[2] / f"data/related/{name}.jsonl").records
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
