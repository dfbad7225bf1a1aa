"""How well related records and conflicts are found: `python -m benchmarks.advice_quality`.

The records and sentences in tests/data/related are model-written and model-labelled.
"""

from proposals_tui.model.advice.repeats.instructed import PassageIndex
from proposals_tui.model.advice.repeats.passages import passages_of
from proposals_tui.model.advice.repeats.related import NOISE
from proposals_tui.model.wording.matching import SIMILAR
from tests.support.related import conflicts_found, indexed, lines


def quality():
    store = lines("learnings")
    caught, false = conflicts_found()
    print(
        f"Reversals caught: {len(caught)} of 24. Of the other 96 proposals, called a conflict: {len(false)}."
    )
    index = indexed(store)
    alike = [line for line in store if any(one.score >= SIMILAR for one in index.related(line))]
    print(f"Of {len(store)} distinct learnings, called alike: {len(alike)}.")
    by_id = {line.id: line for line in store}
    restated = [(line, by_id[key]) for line in lines("proposals") if (key := line.record["restates"])]
    for name, least in (("similar", SIMILAR), ("above the noise", NOISE)):
        found = sum(index.score(*pair) >= least for pair in restated)
        print(f"Restatements {name}: {found} of {len(restated)}.")
    passages = PassageIndex()
    list(passages.build(passages_of("CLAUDE.md", "\n".join(f"- {line.insight}" for line in store))))
    said = [(line.record["restates"], passages.about(line).said) for line in lines("proposals")]
    right = sum(bool(match) and store[match.passage.line - 1].id == key for key, match in said)
    wrong = sum(bool(match) and not key for key, match in said)
    print(
        f"With the learnings as CLAUDE.md, restatements found there: {right} of 50. New ones: {wrong} of 30."
    )


if __name__ == "__main__":
    quality()
