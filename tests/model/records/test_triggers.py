import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import Triggers, split_list, trigger_faults


def test_typed_places_are_sorted_into_paths_and_globs():
    places = split_list(["src/a.py, src/**/*.{ts,tsx}", "docs/, src/a.py,"])
    assert Triggers.typed(places) == Triggers(["src/a.py", "docs/"], ["src/**/*.ts", "src/**/*.tsx"], [])


def test_braces_that_multiply_are_refused_and_not_written_out():
    globs = Triggers.typed(["{a,b}" * 50]).globs
    assert len(globs) == 21 and "more than 20" in trigger_faults({"file_globs": globs})["file_globs"]


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("cues", list("abcdefghi")),
        ("cues", ["x" * 61]),
        ("cues", ["two\nlines"]),
        ("cues", ["--"]),
        ("cues", "slow query"),
        ("file_globs", [""]),
        ("file_globs", [3]),
        ("file_globs", ["../*.py"]),
    ],
)
def test_what_breaks_a_limit_is_named(name, values):
    assert list(trigger_faults({name: values})) == [name]


def test_the_limits_themselves_are_allowed():
    assert trigger_faults({"cues": ["x" * 60, *"abcdefg"], "file_globs": [f"{n}*" for n in range(20)]}) == {}


def test_topping_up_never_drops_what_a_record_has():
    own = Triggers([], [], list("abcdefghi"))
    assert own.topped_up(Triggers(["a.py"], [], ["z"])) == Triggers(["a.py"], [], own.cues)


def test_triggers_of_any_shape_can_be_read():
    assert Line.of({"cues": "slow query", "file_globs": [1, "*.py"]}).triggers == Triggers(
        [],
        ["*.py"],
        ["slow query"],
    )
