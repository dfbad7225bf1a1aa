"""Seeded stores in which learnings crowd each other: few paths, words and dates, and every older shape."""

from proposals_tui.model.records.clock import DAY, stamp
from tests.support.records import without

NOW = 1_800_000_000.0
PATHS = [
    *(
        "src/pay/retry.ts",
        "src/pay/charge.ts",
        "src/pay",
        "src/pay/",
        "./src/pay/retry.ts",
        "src/app.ts",
        "src",
    ),
    *(
        "src/pay/a/b/c/d/e.ts",
        "src/pay/a/b/c/x/y/z.ts",
        "src//pay",
        " src/app.ts ",
        "src/*.ts",
        "/src/app.ts",
    ),
    *("docs/a.md", "docs/guide/b.md", "README.md", "/", "./", ""),
]
_WORDS = ["retry", "Charge", "KEY", "lock", "to", "cache-key", "Größe", "\u212aelvin", "検索", "😀", "x" * 50]


def some_words(rng, most=8):
    return " ".join(rng.choices(_WORDS, k=rng.randint(1, most)))


def some_paths(rng):
    return rng.choices(PATHS[: rng.choice([2, len(PATHS)])], k=rng.choice([1, 1, 2, 5]))


def _date(rng):
    return stamp(NOW - rng.choice([-2, 0, 1, 1, 30, 90, 400, 500]) * DAY)


def _renamed(record, old, new):
    return without(record, old) | {new: record[old]} if old in record else record


_SHAPES = [
    lambda rng, r: without(
        r, rng.choice(["id", "confidence", "expires_at", "created_at", "type", "subject"])
    ),
    lambda rng, r: without(r, "type", "subject", "insight"),
    lambda rng, r: _renamed(r, "file_paths", "files"),
    lambda rng, r: _renamed(r, "insight", rng.choice(["body", "description", "lesson", "text"])),
    lambda rng, r: _renamed(r, "subject", rng.choice(["name", "title"])),
    lambda rng, r: r | {"files": some_paths(rng), "file_paths": rng.choice([[], None, "src", [1, "src"]])},
    lambda rng, r: r | {"type": rng.choice(["gotcha", " convention ", 7])},
    lambda rng, r: r | {"id": rng.choice(["twice", "", 5, "😀", "\uffee"])},
    lambda rng, r: r | {"created_at": rng.choice([_date(rng)[:10], _date(rng)[:-1] + "9Z", "soon", None, 5])},
    lambda rng, r: r | {"expires_at": rng.choice([stamp(NOW), stamp(NOW + 1), "2020-01-01", "never", None])},
    lambda rng, r: r | {"confidence": rng.choice([0, 0.3, 0.301, 1.5, 3, 1e12, "0.9", True, None, -1])},
    lambda rng, r: (
        r | {rng.choice(["last_reinforced", "last_accessed", "updated_at", "last_seen"]): _date(rng)}
    ),
    lambda rng, r: r | {"last_reinforced": "lately", "updated_at": _date(rng)},
    lambda rng, r: r | {"evidence": [some_words(rng), [["deep", ["deeper"]]], {"a": "lock"}]},
    lambda rng, r: r | {rng.choice(["insight", "evidence"]): "a </learnings-INDEX> b"},
    lambda rng, r: r | {"insight": [some_words(rng)], "title": rng.choice([" ", "Other title"])},
]


def some_learning(rng, with_paths=0.5):
    record = {
        "id": f"{rng.getrandbits(32):08x}",
        "type": rng.choice(["convention", "anti-pattern"]),
        "subject": some_words(rng, 3),
        "insight": some_words(rng, 20),
        "evidence": some_words(rng),
        "confidence": rng.choice([0.4, 0.5, 0.8, 0.8, 1]),
        "created_at": _date(rng),
        "expires_at": stamp(NOW + DAY),
    }
    if rng.random() < with_paths:
        record["file_paths"] = some_paths(rng)
    while rng.random() < 0.35:
        record = rng.choice(_SHAPES)(rng, record)
    return record


def some_store(rng, size):
    with_paths = rng.choice([0.1, 0.5, 0.9])
    return [some_learning(rng, with_paths) for _ in range(size)]


def rule_file(key, learning_id, insight):
    """The parts of a rule that matter here, laid out as the host does."""
    return (
        f"---\nlearning-key: {key}\n---\n\n# Auto-generated rule: A title\n\n{insight}\n\n"
        f"## Evidence\nSeen\n\n## Provenance\n- learning-key: `{key}`\n- learning-id: `{learning_id}`\n"
    )
