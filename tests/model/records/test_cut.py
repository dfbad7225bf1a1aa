"""Where an insight is cut, and moving a sentence in front of the cut."""

import random
from collections import Counter

import pytest

from proposals_tui.model.records.agent_line import agent_line, cut_position
from proposals_tui.model.records.sentences import lead_with, sentences


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"insight": "x" * 153}, None),
        ({"insight": "x" * 154}, 152),
        ({"insight": "x" * 153 + " \u200b\n"}, None),
        ({"insight": "😀" * 100}, 76),
        ({"insight": "  a \u200b  " + "x" * 200}, 157),
        ({"insight": "a" + " " * 3000 + "b"}, 2),
        ({"insight": "short", "subject": "s" * 200}, 0),
        ({"insight": "short", "subject": "</LEARNINGS-INDEX>"}, 0),
        ({"body": "The host knows no older name"}, 0),
        ({"insight": ["nor a list"]}, 0),
        ({}, None),
    ],
)
def test_cut_position(fields, expected):
    assert cut_position({"type": "t", "subject": "s"} | fields) == expected


def test_what_is_before_the_cut_is_what_the_line_holds():
    rng, pieces, cut = random.Random(6), [*"ab  \t😀é検\u200b\x1b\xa0…", "word ", "x" * 20], 0
    for _ in range(500):
        record = {"subject": "s" * rng.randint(1, 99), "insight": "a" + "".join(rng.choices(pieces, k=50))}
        if (position := cut_position(record)) is not None:
            cut += 1
            kept = agent_line(record | {"insight": record["insight"][:position]})
            assert kept == agent_line(record).removesuffix("…").rstrip(), record
    assert 100 < cut < 450


@pytest.mark.parametrize(
    "marked",
    [
        "One.|Two!|Three?|No full stop",
        "Use a lock, e.g. Redlock, i.e. One key.|Then retry.",
        "Nimm z. B. Redis bzw. Valkey, d. h. Caches, z.B. Memcached.|Sonst nicht.",
        "Next.js 15.2 fails at a.py:42.|npm ci fixes it in 15.3.|See a.py.",
        "Run `make. Now` or ``a`. B`` first.|`x` is next.",
        "Run git add . first, or a ? B : c.|Wait... then stop.",
        "It broke (see wave 2. Twice) again.|(An aside.)|He said “stop.”|Fine",
        "Logs, dumps etc. are large.|So are cores etc.|Take plan B.|Done.",
        "Steps: 1. Stop it.|2. Start it.",
        "金額は整数。|「浮動小数は不可！」|理由は丸め",
        "An odd ` tick.|Still ends.",
    ],
)
def test_sentences(marked):
    assert sentences(marked.replace("|", " ")) == marked.split("|")


@pytest.mark.parametrize(
    ("text", "number", "expected"),
    [
        ("One. Two. Three.", 2, "Two. One. Three."),
        ("One. Two. Run `a.py`", 3, "Run `a.py`. One. Two."),
        (" One.  Two", 1, " One.  Two"),
        ("一つ。二つ。三つ", 3, "三つ。一つ。二つ。"),
        ("一つ。Then two. Three.", 2, "Then two. 一つ。Three."),
    ],
)
def test_lead_with(text, number, expected):
    assert lead_with(text, number) == expected


@pytest.mark.parametrize(("text", "number"), [("One. Two.", 0), ("One. Two.", 3), ("One.", -1), (" ", 1)])
def test_no_such_sentence(text, number):
    with pytest.raises(ValueError, match=f"no sentence {number}"):
        lead_with(text, number)


def test_leading_adds_at_most_a_full_stop_and_loses_nothing():
    rng, pieces = random.Random(8), [*'.。!?`() \n"1', ". ", ". ", "Word", "word", "e.g.", "z. B.", "検"]
    for _ in range(1000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 25)))
        found, letters = sentences(text), "".join(text.split())
        assert "".join("".join(found).split()) == letters
        for number, sentence in enumerate(found, 1):
            led = lead_with(text, number)
            assert led.lstrip().startswith(sentence)
            assert Counter("".join(led.split())) in [Counter(letters + stop) for stop in ("", ".", "。")]
