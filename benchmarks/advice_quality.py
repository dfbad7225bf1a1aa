"""How well related records and conflicts are found, and how fast: `python -m benchmarks.advice_quality`.

The records and sentences in tests/data/related are model-written and model-labelled.
"""

import gc
import random
import time

from benchmarks.projects import _files
from proposals_tui.model.advice.repeats.instructed import PassageIndex
from proposals_tui.model.advice.repeats.passages import passages_of
from proposals_tui.model.advice.repeats.related import NOISE
from proposals_tui.model.advice.wording.conflicts import conflict_between
from proposals_tui.model.advice.wording.matching import SIMILAR
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records.line import Line
from tests.support.related import conflicts_found, indexed, lines, rows


def quality():
    store = lines("learnings")
    caught, false = conflicts_found()
    print(
        f"Reversals caught: {len(caught)} of 24. Of the other 96 proposals, called a conflict: {len(false)}."
    )
    alike = {line for pair in indexed(store).close_pairs() if pair for line in pair[:2]}
    print(f"Of {len(store)} distinct learnings, called alike: {len(alike)}.")
    for wanted, name in (
        (True, "Reversed sentences caught"),
        (False, "Agreeing sentences called a conflict"),
    ):
        pairs = [row for row in rows("sentences") if row["conflict"] is wanted]
        print(
            f"{name}: {sum(bool(conflict_between(r['one'], r['other'], 1)) for r in pairs)} of {len(pairs)}."
        )
    index, by_id = indexed(store), {line.id: line for line in store}
    restated = [(line, by_id[key]) for line in lines("proposals") if (key := line.record["restates"])]
    for name, least in (("similar", SIMILAR), ("above the noise", NOISE)):
        found = sum(index.score(*pair) >= least for pair in restated)
        print(f"Restatements {name}: {found} of {len(restated)}.")
    passages = PassageIndex()
    list(passages.catch_up(passages_of("CLAUDE.md", "\n".join(f"- {line.insight}" for line in store))))
    said = [(line.record["restates"], passages.about(line).said) for line in lines("proposals")]
    right = sum(bool(match) and store[match.passage.line - 1].id == key for key, match in said)
    wrong = sum(bool(match) and not key for key, match in said)
    print(
        f"With the learnings as CLAUDE.md, restatements found there: {right} of 50. New ones: {wrong} of 30."
    )


def generated(count):
    return [Line(raw) for raw in _files(0, count)[FILE_NAMES[Role.LEARNINGS]].splitlines()]


def prose(count):
    """Insights of 300 characters: the words of the labelled set in a random order, so a small vocabulary."""
    rng = random.Random(1)
    words = [
        word.rstrip(".") for row in rows("learnings") + rows("proposals") for word in row["insight"].split()
    ]
    texts = (
        ". ".join(" ".join(rng.choices(words, k=rng.randint(10, 25))) for _ in range(6)) for _ in range(count)
    )
    return [
        Line.of({"id": f"l{n}", "subject": text[-40:], "insight": text[:300]}) for n, text in enumerate(texts)
    ]


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def speed(store):
    index, indexing = timed(indexed, store)
    pairs, pairing = timed(lambda: sum(map(bool, index.close_pairs())))
    _, again = timed(list, index.close_pairs())
    passages = PassageIndex()
    list(
        passages.catch_up(passages_of("CLAUDE.md", "\n".join(f"- {r['insight']}" for r in rows("learnings"))))
    )
    _, instructed = timed(list, map(passages.about, store))
    _, asking = timed(lambda: [list(index.scored(line)) for line in store[:100]])
    print(
        f"index {indexing:.2f} s, {pairs} pairs {pairing:.2f} s (again {again:.3f} s), "
        f"100 passages {instructed:.2f} s, one record's related {asking * 10:.1f} ms"
    )
    return indexing + pairing + instructed


if __name__ == "__main__":
    gc.disable()  # as the commands do
    quality()
    for make in (generated, prose):
        print(f"\nCPU time for 600 and 6,000 learnings, {make.__name__}:")
        small, large = speed(make(600)), speed(make(6_000))
        print(f"{small:.2f} s and {large:.2f} s, or {large / small:.1f} times as long.")
