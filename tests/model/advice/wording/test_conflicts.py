import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposals_tui.model.advice.wording import lexicon
from proposals_tui.model.advice.wording.conflicts import conflict_between
from proposals_tui.model.advice.wording.disagreement import Kind
from proposals_tui.model.advice.wording.marking import Marks, marked_words
from proposals_tui.model.records.line import Line
from tests.support.records import learning
from tests.support.related import conflicts_found, indexed, lines, rows

SENTENCES = [row for row in rows("sentences") if not row.get("known_miss")]


def stored(name, **fields):
    return Line.of(learning(name, **fields))


def test_sentences_either_way_round_and_at_any_score():
    wrong = [
        row
        for row in SENTENCES
        for one, other in (("one", "other"), ("other", "one"))
        for score in (0, 1)
        if bool(conflict_between(row[one], row[other], score)) is not row["conflict"]
    ]
    assert wrong == []


def test_a_reversed_sentence_is_found_in_unrelated_records():
    store, missed = lines("learnings"), []
    index = indexed(store)
    for row in (row for row in SENTENCES if row["conflict"]):
        old = stored("old", insight=f"{store[0].insight} {row['one']}")
        new = stored("new", insight=f"{row['other'].rstrip('.!')}. {store[1].insight}")
        indexed([*store[2:], old], index)
        if [one.line for one in index.scored(new) if one.conflict] != [old]:
            missed.append(row)
    assert missed == []


def test_the_labelled_reversals():
    caught, false = conflicts_found()
    assert len(caught) >= 14
    assert len(false) <= 5


def test_every_listed_opposite():
    for line in lexicon.OPPOSITES.strip().splitlines():
        ones, others = (side.split() for side in line.split("/"))
        for one, other in [(one, others[0]) for one in ones] + [(ones[0], other) for other in others]:
            assert conflict_between(f"Gizmo {one} widget", f"Gizmo {other} widget"), (one, other)


@pytest.mark.parametrize(
    ("one", "other", "kind", "words"),
    [
        ("Never retry a payment.", "Always retry a payment.", Kind.NEGATION, ("Never", "Always")),
        ("Don't squash.", "Squash.", Kind.NEGATION, ("Don't", "Squash")),
        ("Wait 30 seconds.", "Wait 30 minutes.", Kind.VALUE, ("30 seconds", "30 minutes")),
        ("Lint before a build.", "Lint after a build.", Kind.OPPOSITE, ("before", "after")),
        ("Lesson: never retry charges.", "Always retry charges.", Kind.NEGATION, ("never", "Always")),
    ],
)
def test_a_conflict_names_its_words(one, other, kind, words):
    conflict = conflict_between(one, other)
    assert (conflict.kind, (conflict.one.words, conflict.other.words)) == (kind, words)


@pytest.mark.parametrize(
    ("one", "other", "type_", "conflicts"),
    [
        ("never-retry-payments", "always-retry-payments", "anti-pattern", True),
        ("never-edit-applied-migration", "editing-an-applied-migration", "anti-pattern", False),
        ("topic 1", "topic 2", "convention", False),
    ],
)
def test_subjects(one, other, type_, conflicts):
    pair = stored("a", subject=one, type=type_), stored("b", subject=other, type=type_)
    assert bool(conflict_between(*pair)) is conflicts


def test_a_text_at_odds_with_itself_agrees_with_its_copy():
    text = "Always retry a payment. Never retry a payment."
    assert conflict_between(text, text, 1) is None


def marked(one, other):
    meaning, mine, theirs = marked_words(one, other)
    return meaning, [one[slice(*span)] for span in mine], [other[slice(*span)] for span in theirs]


def test_marks():
    assert marked("It hung. Use port 3000.", "Use port 4000.") == (Marks.DISAGREE, ["3000"], ["4000"])
    assert marked("Close the pool at exit", "Close the big shared pool at exit") == (
        Marks.DIFFER,
        [],
        ["big shared"],
    )
    assert marked("The pool leaks in the seed script", "Seed scripts hang until the pools are closed") == (
        Marks.SHARED,
        ["pool", "seed script"],
        ["Seed scripts", "pools"],
    )
    assert marked("数据库迁移很慢而且经常失败", "先跑迁移脚本") == (Marks.SHARED, ["迁移"], ["迁移"])


PIECES = "not never use pnpm npm 3 -1 5s one , ; : . ( ) = off before after rather than it only 迁 ß ½ ² \n"
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
def test_any_text_gets_marks_that_lie_within_it(start, one, other):
    one, other = f"{start} {one}", f"{start} {other}"
    marking = marked_words(one, other, conflict_between(one, other, 1))
    for text, spans in ((one, marking.one), (other, marking.other)):
        edges = [0, *(edge for span in spans for edge in span), len(text)]
        assert edges == sorted(edges)
    assert conflict_between(one, one, 1) is None


@pytest.mark.parametrize(
    ("one", "other", "quotes"),
    [
        ("Never retry a failed payment", "Always retry a failed payment", ("Never", "Always")),
        ("Listen on port 3000 in tests", "Listen on port 8080 in tests", ("3000", "8080")),
        (
            "Add --fail-if-no-match to every filtered command.",
            "Never add --fail-if-no-match to a filtered command.",
            ("Add --fail-if-no-match to every", "Never add --fail-if-no-match to"),
        ),
    ],
)
def test_the_quotes_read_as_they_were_written(one, other, quotes):
    assert conflict_between(Line.of({"insight": one}), Line.of({"insight": other}), 1).quotes == quotes


@pytest.mark.parametrize(
    ("sentence", "one", "other", "conflicts"),
    [
        ("Deploy the API to {}.", "eu-west-1", "us-east-1", True),
        ("Use `{}` for the orders table", "utf8", "utf8mb4", True),
        ("Import from {} in the frontend", "lodash", "lodash-es", True),
        ("Set retries {} 3 for jobs", "<=", ">=", True),
        ("Use {} for the orders table", "utf8", "UTF-8", False),
        ("The fix is in commit {}", "abc1234", "fed4321", False),
        ("The test failed on {} today", "runner-1", "runner-two2", False),
    ],
)
def test_similar_texts_that_differ_in_one_name(sentence, one, other, conflicts):
    conflict = conflict_between(sentence.format(one), sentence.format(other), 1)
    assert (conflict and conflict.quotes) == ((one, other) if conflicts else None)
