import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposals_tui.model.records.line import Line
from proposals_tui.model.wording import lexicon
from proposals_tui.model.wording.conflicts import conflict_between, statements
from proposals_tui.model.wording.disagreement import Difference
from proposals_tui.model.wording.marking import marked_words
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


@pytest.mark.exhaustive
def test_a_reversed_sentence_is_found_among_other_records():
    store, missed = lines("learnings")[:30], []
    for row in (row for row in SENTENCES if row["conflict"]):
        old = stored("old", subject="about it", insight=row["one"])
        new = stored("new", subject="about it", insight=row["other"])
        if [one.line for one in indexed([*store, old]).related(new) if one.conflict] != [old]:
            missed.append(row)
    assert missed == []


def test_the_numbers_of_two_lists_are_no_values():
    one, other = "Do this. 1. Pin the image. 2. Push.", "Steps follow. 3. Seed the database. 4. Test."
    assert conflict_between(one, other, 1) is None


def test_parts_of_sentences_count_only_in_texts_that_are_very_alike():
    one, other = "Send an idempotency key with the charge.", "Do not send an idempotency key, it is cached."
    assert conflict_between(one, other, 0.45) and not conflict_between(one, other, 0.44)


@pytest.mark.parametrize("text", ["-vv2 times", "v-2 s", "vv3 days", "1,2,3 ms", "٣ times", "--5 min"])
def test_what_only_looks_like_a_quantity(text):
    assert conflict_between(f"Run the linter {text}", f"Never run the linter {text}")
    assert statements(f"Run it {text}")


def test_the_labelled_reversals():
    caught, false = conflicts_found()
    assert len(caught) >= 12
    assert len(false) <= 1


def test_every_listed_opposite():
    for line in lexicon.OPPOSITES.strip().splitlines():
        ones, others = (side.split() for side in line.split("/"))
        for one, other in [(one, others[0]) for one in ones] + [(ones[0], other) for other in others]:
            assert conflict_between(f"Gizmo {one} widget", f"Gizmo {other} widget"), (one, other)


@pytest.mark.parametrize(
    ("one", "other", "kind", "words"),
    [
        ("Never retry a payment.", "Always retry a payment.", Difference.NEGATION, ("Never", "Always")),
        ("Don't squash.", "Squash.", Difference.NEGATION, ("Don't", "Squash")),
        ("Wait 30 seconds.", "Wait 30 minutes.", Difference.VALUE, ("30 seconds", "30 minutes")),
        ("Lint before a build.", "Lint after a build.", Difference.OPPOSITE, ("before", "after")),
        ("Lesson: never retry charges.", "Always retry charges.", Difference.NEGATION, ("never", "Always")),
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


def marked(one, other, kind):
    sides = zip((one, other), marked_words(one, other), strict=True)
    return [[text[slice(*span)] for span in getattr(marks, kind)] for text, marks in sides]


def test_the_words_that_only_one_has_are_marked():
    assert marked("Close the pool at exit", "At exit, close big shared pools", "own") == [[], ["big shared"]]
    assert marked("数据库迁移很慢", "先跑迁移脚本", "own") == [["数据库", "很慢"], ["先跑", "脚本"]]


def test_opposites_are_marked_however_little_else_is_shared():
    assert marked("It hung. Use port 3000.", "Use port 4000.", "opposed") == [["3000"], ["4000"]]
    pair = "Previews leak unless the draft flag is true", "Our crawler wants false there, for caching"
    assert not conflict_between(*pair)
    assert marked(*pair, "opposed") == [["true"], ["false"]]
    swapped = marked("It gives ok:true with cached:false", "We saw ok:false, then cached:true", "opposed")
    assert swapped == [["true", "false"], ["false", "true"]]


PIECES = "not never use pnpm npm 3 -1 5s one , ; : . ( ) = off before after rather than it only 迁 ß ½ ² \n"
TEXTS = st.lists(st.sampled_from(PIECES.split(" ")) | st.text(max_size=3), max_size=8).map(" ".join)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(TEXTS, TEXTS, TEXTS)
@pytest.mark.exhaustive
def test_any_text_gets_marks_that_lie_within_it(start, one, other):
    one, other = f"{start} {one}", f"{start} {other}"
    marking = marked_words(one, other, conflict_between(one, other, 1))
    for text, marks in zip((one, other), marking, strict=True):
        for spans in marks:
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
