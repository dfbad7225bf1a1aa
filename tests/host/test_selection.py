"""Our selection, held against the host's own on generated stores."""

import random
from collections import Counter

from proposals_tui.model.delivery.host.rules import key_of, parse_rule
from proposals_tui.model.delivery.reach import Pool
from proposals_tui.model.records.line import Line
from proposals_tui.store.host.rules import RULES_FOLDER, RuleFolder
from tests.support.records import line
from tests.support.stores import NOW, rule_file, some_learning, some_paths, some_store, some_words

SIZES = [0, 3, 6, 15, 15, 40, 40, 40, 90, 290] * 4


def write_rules(rng, root, records):
    (root / RULES_FOLDER).mkdir(parents=True)
    for number, record in enumerate(rng.sample(records, min(len(records), rng.choice([0, 2, 6])))):
        key, learning_id = rng.choice([(key_of(record), "n/a"), ("other/key", record.get("id"))])
        text = rng.choice(["", "\ufeff"]) + rule_file(key, learning_id, "Old").replace(
            "\n", rng.choice(["\n", "\r\n"])
        )
        (root / RULES_FOLDER / f"{number}.{rng.choice(['md', 'md', 'md', 'txt'])}").write_bytes(text.encode())


def test_same_lines_in_the_same_order(host, tmp_path):
    rng, calls, ours, seen = random.Random(11), [], [], Counter()
    for number, size in enumerate(SIZES):
        root, records, extra = tmp_path / str(number), some_store(rng, size), some_learning(rng)
        write_rules(rng, root, records)
        raws = [line(record) for record in records]
        raws.insert(
            size // 2, b"null\n" if number == 4 else rng.choice([b"\n", b"{torn\n", b"[1]\n", b"7\n"])
        )
        (root / "store").write_bytes(b"\xef\xbb\xbf" * (number % 2) + b"".join(raws))
        (root / "larger").write_bytes(b"".join(raws) + line(extra))
        pool = Pool([Line(raw) for raw in raws], RuleFolder(root).read(), NOW)
        for name, with_ in [("store", None), ("larger", Line.of(extra))] * 4:
            files = some_paths(rng) if rng.random() < 0.8 else []
            task = some_words(rng) + " deep deeper" if rng.random() < 0.5 else ""
            calls.append(
                [
                    root / name,
                    {"file_paths": files, "text": task},
                    {"now": NOW * 1000, "rulesDir": root / RULES_FOLDER},
                ]
            )
            ours.append(pool.select(files, task, with_))
    results = host.call_each("learnings/select", "selectLearningsFromFile", calls)
    for call, picks, result in zip(calls, ours, results, strict=True):
        expected = [
            (s["entry"], s["line"], "files" if s["scoped"] else "general") for s in result["selected"]
        ]
        assert [(pick.line.record, pick.text, pick.tier) for pick in picks] == expected, call
        seen.update(
            full=len(picks) == 12,
            full_pool=result["candidates"] == 200,
            rule=result["deliveredFiltered"] > 0,
            delimiter=result["rejected"] > 0,
            tie=len({s["score"] for s in result["selected"]}) < len(picks),
        )
    assert min(seen.values()) >= 20, seen


def test_a_rule_names_the_same_learning(host):
    pieces = [
        *(
            "- learning-id:",
            "* learning-key:",
            "-\tlearning-id: ",
            "- learning-key: ",
            "learning-id: ",
            " - ",
        ),
        *("\n", "\n", "\r\n", "\r", "\u2028", "\x85", "\ufeff", "\x1c", " ", "`", "'", '"', "a", "b/c", "\0"),
    ]
    rng = random.Random(2)
    texts = ["".join(rng.choices(pieces, k=rng.randint(1, 12))) for _ in range(2000)]
    theirs = host.call_each("validate/check-learning-provenance", "extractProvenance", [[t] for t in texts])
    assert sum(bool(found["id"] or found["key"]) for found in theirs) > 300
    for text, found in zip(texts, theirs, strict=True):
        rule = parse_rule("a.md", text)
        assert tuple(next(iter(names), None) or None for names in (rule[1:3] if rule else ((), ()))) == (
            found["id"],
            found["key"],
        ), text


def test_keys_are_the_hosts(host):
    records = some_store(random.Random(4), 600)
    assert list(map(key_of, records)) == host.call_each(
        "learnings/kebab", "learningKeyOf", [[r] for r in records]
    )
