"""The three-way merge, as a pure function."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposals_tui.model.actions.three_way import merge
from proposals_tui.model.records.line import Line
from tests.support.records import days_from_now, learning, line, older_shapes, proposal, without

SOON, LATER = days_from_now(70), days_from_now(80)


def lines(items):
    return [Line(item if isinstance(item, bytes) else line(item)[:-1]) for item in items]


def unordered(merged):
    return sorted(json.dumps(x.record, sort_keys=True) if x.id else x.raw.decode() for x in merged.lines)


def merged(base, ours, theirs, conflicts=()):
    """The records, having checked that the other teammate gets the same."""
    one, other = merge(*map(lines, (base, ours, theirs))), merge(*map(lines, (base, theirs, ours)))
    assert unordered(one) == unordered(other)
    assert [x.id for x in one.conflicts] == [x.id for x in other.conflicts] == list(conflicts)
    return [x.record or x.raw for x in one.lines]


@pytest.mark.parametrize(
    ("base", "ours", "theirs", "expected"),
    [
        ({}, {"insight": "8080"}, {"confidence": 0.75}, {"insight": "8080", "confidence": 0.75}),
        ({}, {"insight": "new"}, {"subject": "also new"}, {"insight": "new", "subject": "also new"}),
        ({}, {"insight": "same"}, {"insight": "same"}, {"insight": "same"}),
        ({}, {"confidence": 0.55}, {"confidence": 0.55}, {"confidence": 0.55}),
        ({}, {"confidence": 0.75}, {"confidence": 0.55}, {"confidence": 0.7}),
        ({}, {"confidence": 0.9}, {"confidence": 0.9}, {"confidence": 1}),
        ({}, {"confidence": 0.2}, {"confidence": 0.1}, {"confidence": 0.1}),
        ({}, {"confidence": "high"}, {"confidence": 0.1}, {"confidence": 0.1}),
        ({}, {"expires_at": SOON}, {"expires_at": LATER}, {"expires_at": LATER}),
        ({}, {"last_reinforced": SOON}, {"last_reinforced": LATER}, {"last_reinforced": LATER}),
        ({}, {"occurrences": 2}, {"occurrences": 3}, {"occurrences": 4}),
        ({"occurrences": 2}, {"occurrences": 3}, {"occurrences": 3}, {"occurrences": 4}),
        (
            {"file_paths": ["a", "b"]},
            {"file_paths": ["b"]},
            {"file_paths": ["a", "b", "c"]},
            {"file_paths": ["b", "c"]},
        ),
        ({}, {"file_paths": ["a"]}, {"file_paths": ["b"]}, {"file_paths": ["a", "b"]}),
        ({}, {"own": [1]}, {"other": {"a": 1}}, {"own": [1], "other": {"a": 1}}),
    ],
)
def test_field_by_field(base, ours, theirs, expected):
    versions = ([learning("l", **fields)] for fields in (base, ours, theirs))
    assert merged(*versions) == [learning("l", **expected)]


def test_a_field_that_one_side_removed_stays_away():
    base = learning("l", file_paths=["a"])
    assert merged([base], [learning("l")], [base | {"confidence": 0.55}]) == [learning("l", confidence=0.55)]


def test_additions_stay_and_a_retired_learning_returns_only_if_reworded():
    base = [learning("decayed"), learning("reworded"), learning("both")]
    ours = [learning("decayed", confidence=0.55), learning("reworded", insight="new"), learning("ours")]
    assert merged(base, ours, [learning("theirs")]) == [*ours[1:], learning("theirs")]


@pytest.mark.parametrize("base", [[learning("l")], []], ids=["base", "no base"])
@pytest.mark.parametrize("field", ["type", "subject", "insight", "evidence", "unknown"])
def test_two_wordings_both_stay(base, field):
    ours, theirs = learning("l", **{field: "one"}), learning("l", **{field: "two"})
    assert merged(base, [ours], [theirs], conflicts=["l"]) == [ours, theirs]


def test_a_proposal_that_both_accepted_is_one_learning():
    ours, theirs = learning("l", source_session="a"), learning("l", source_session="b", confidence=0.55)
    assert [(x["id"], x["confidence"]) for x in merged([], [ours], [theirs])] == [("l", 0.6)]


def test_an_unsettled_conflict_is_not_raised_again_and_loses_nothing():
    one, two = learning("l", insight="one"), learning("l", insight="two")
    decayed = [record | {"confidence": 0.55} for record in (one, two)]
    assert merged([one, two], [one, two], decayed) == decayed
    assert merged([one, two], [two], decayed) == decayed[1:]
    assert merged([one, two], [one], [two], conflicts=["l"]) == [one, two]


def test_what_has_no_id_is_never_dropped_and_does_not_double():
    base = [record | {"confidence": 0.7} for record in older_shapes()]
    decayed = [record | {"confidence": 0.65} for record in base]
    assert merged(base, decayed, decayed) == decayed
    assert merged(base, decayed, []) == [record for record in decayed if "id" not in record]
    assert merged([b"null"], [b"null", b"{torn", b"null"], [b"{torn"]) == [b"null", b"null", b"{torn"]


def test_the_queue():
    base = [proposal(name) for name in ("decided", "edited", "both")]
    ours = [proposal("edited", insight="new"), proposal("both", confidence=0.9), proposal("ours")]
    theirs = [proposal("decided"), proposal("both", confidence=0.9), proposal("theirs")]
    assert merged(base, ours, theirs) == [*ours[1:], proposal("theirs")]
    one, two = proposal("p", insight="one"), proposal("p", insight="two")
    assert merged([proposal("p")], [one], [two]) == [one, two]


@pytest.mark.parametrize("mark", ["_archived_at", "_rejected_at"])
def test_a_log_may_hold_an_id_several_times(mark):
    undone, old, ours, theirs = (learning("l", insight=str(n), **{mark: days_from_now(n)}) for n in range(4))
    assert merged([undone, old], [old, ours], [undone, old, theirs]) == [old, ours, theirs]


def test_a_line_keeps_its_bytes_unless_it_is_merged():
    def spaced(record):
        return json.dumps(record).encode() + b"\r"

    base = [learning("same"), learning("both", subject="Größe"), learning("theirs")]
    ours = [spaced(base[0]), spaced(base[1] | {"confidence": 0.9}), spaced(base[2])]
    theirs = [base[0], base[1] | {"confidence": 0.9}, spaced(base[2] | {"confidence": 0.5})]
    result = merge(*map(lines, (base, ours, theirs))).lines
    assert [x.raw for x in result] == [ours[0], line(base[1] | {"confidence": 1})[:-1], theirs[2]]


_CHANGES = st.fixed_dictionaries(
    {},
    optional={
        "insight": st.sampled_from(["one", "two"]),
        "confidence": st.sampled_from([0, 0.55, 0.75, 1]),
        "expires_at": st.sampled_from([SOON, LATER, LATER[:10]]),
        "file_paths": st.lists(st.sampled_from("abc"), unique=True, min_size=1),
        "occurrences": st.integers(1, 3),
        "source_session": st.sampled_from("xy"),
        "host_class": st.none(),
    },
)
_RECORDS = st.builds(lambda name, fields: learning(name, **fields), st.sampled_from("abc"), _CHANGES)
_NAMELESS = st.builds(lambda record: without(record, "id") | {"type": "gotcha"}, _RECORDS)
_FILES = st.lists(_RECORDS | _NAMELESS | st.sampled_from([b"null", b'{"torn']), max_size=5).map(lines)


@settings(max_examples=150)
@given(_FILES, _FILES, _FILES)
def test_nothing_is_lost_and_the_order_of_the_sides_does_not_matter(base, ours, theirs):
    result, swapped = merge(base, ours, theirs), merge(base, theirs, ours)
    assert unordered(result) == unordered(swapped)
    assert {x.id for x in result.conflicts} == {x.id for x in swapped.conflicts}
    kept, old = ({x.likeness for x in some} for some in (result.lines, base))
    for mine, yours in ((ours, theirs), (theirs, ours)):
        for x in mine:
            was_given_up = x.has_own_id and x.likeness in old - {y.likeness for y in yours}
            assert x.likeness in kept or was_given_up
    assert kept <= {x.likeness for x in ours + theirs}
    assert all(0 <= x.confidence <= 1 for x in result.lines)
    assert unordered(merge(base, base, base)) == unordered(merge([], base, []))


@pytest.mark.parametrize("kind", ["file_globs", "cues", "guards"])
def test_the_other_triggers_merge_as_paths_do(kind):
    def versions(*lists):
        return ([learning("l", **{kind: values})] for values in lists)

    assert merged(*versions(["a", "b"], ["b"], ["a", "b", "c"])) == [learning("l", **{kind: ["b", "c"]})]
    assert merged(*versions(["a", "b"], ["a"], ["b"])) == [learning("l")]
    base, tied = versions(["a"], ["a", "b"])
    assert merged(base, tied, []) == tied


def test_making_a_store_last_does_not_bring_back_what_a_teammate_retired():
    assert merged([learning("l")], [learning("l", expires_at=days_from_now(3650))], []) == []
