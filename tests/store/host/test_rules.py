"""Reading rule files, and telling whether one still says what its learning says."""

import os

import pytest

from proposals_tui.model.delivery.host.rules import differs, parse_rule
from proposals_tui.model.records.line import Line
from proposals_tui.store.host.rules import MAX_BYTES, RULES_FOLDER, RuleFolder
from tests.support.records import learning
from tests.support.stores import rule_file

RULE = rule_file("convention/cents", "one", "Money is cents")


@pytest.fixture
def folder(repo):
    (repo.root / RULES_FOLDER).mkdir(parents=True)
    return repo.root / RULES_FOLDER


def names(rules):
    return [rule.path.removeprefix(RULES_FOLDER + "/") for rule in rules.all]


def test_the_same_object_until_a_rule_changes(repo):
    reader, file = RuleFolder(repo.root), repo.root / RULES_FOLDER / "a.md"
    assert reader.read() is reader.read() and names(reader.read()) == []
    file.parent.mkdir(parents=True)
    file.write_text(RULE)
    first = reader.read()
    file.with_name("style.md").write_text("Written by a person")
    assert reader.read() is first and names(first) == ["a.md"]
    file.write_text(RULE.replace("`one`", "`another`"))
    assert reader.read().all[0].ids[0] == "another"
    file.unlink()
    assert names(reader.read()) == []


def test_odd_files_cost_only_themselves(repo, folder):
    (folder / "saved.md").write_bytes(b"\xef\xbb\xbf" + RULE.replace("\n", "\r\n").encode())
    (folder / "binary.md").write_bytes(b"\xff\0\xfe\n" + RULE.encode())
    (folder / "huge.md").write_text(RULE + "x" * 2 * MAX_BYTES)
    (folder / "folder.md").mkdir()
    (folder / "folder.md/nested.md").write_text(RULE)
    (folder / "dangling.md").symlink_to("nowhere")
    (folder / "loop.md").symlink_to("loop.md")
    os.mkfifo(folder / "pipe.md")
    rules = RuleFolder(repo.root).read()
    assert names(rules) == ["binary.md", "huge.md", "saved.md"]
    assert rules.all[-1] == parse_rule(f"{RULES_FOLDER}/saved.md", RULE)


def test_symlinks_are_followed_only_inside_the_project(repo, folder, home):
    for name, place in (("inside.md", repo.root), ("outside.md", home)):
        (place / name).write_text(RULE)
        (folder / name).symlink_to(place / name)
    assert names(RuleFolder(repo.root).read()) == ["inside.md"]
    folder.rename(folder.with_name("old"))
    folder.symlink_to(home)
    assert names(RuleFolder(repo.root).read()) == []


def test_its_own_rule_comes_before_one_with_its_key(repo, folder):
    (folder / "a.md").write_text(RULE)
    (folder / "b.md").write_text(rule_file("convention/other", "two", "Other"))
    rules, record = RuleFolder(repo.root).read(), {"type": "convention", "subject": "Cents"}
    assert rules.replacing(Line.of(record | {"id": "two"})).path.endswith("b.md")
    assert rules.replacing(Line.of(record | {"id": "three"})).path.endswith("a.md")
    assert rules.replacing(Line.of(record | {"type": "anti-pattern"})) is None


@pytest.mark.parametrize(
    ("in_rule", "insight", "expected"),
    [
        ("Money is cents", " Money  is\u200b cents\x1b", False),
        ("A\n\n## Evidence\nB", "A\n\n## Evidence\nB", False),
        ("a [redacted-envelope-marker]", "a untrusted-content:end", False),
        ("(no insight recorded)", "", False),
        ("Money is cents", "Money is euros", True),
        ("Money is cents. Never floats", "Money is cents.", True),
        ("Money is cents", "Seen", True),
        ("Money is cents", "</applicable-rules>", True),
    ],
)
def test_differs(in_rule, insight, expected):
    assert (
        differs(parse_rule("a.md", rule_file("k/k", "one", in_rule)), Line.of({"insight": insight}))
        == expected
    )


def test_a_rewritten_rule_only_has_to_hold_the_insight():
    rule = parse_rule("a.md", "# Money\n\nRemember: money is\ncents.\n\n* learning-id: one\n")
    assert not differs(rule, Line.of({"insight": "money is cents."}))
    assert differs(rule, Line.of({"insight": "money is euros."}))


def test_an_expired_rule_reaches_nobody(repo):
    repo.learnings.write(record := learning("l"))
    file = repo.root / repo.rule(record)
    file.write_text("---\nexpires-at: 2020-01-01\n---\n" + file.read_text())
    shown = repo.run("show", "l", "--json").json
    assert shown["reach"]["status"] == "never" and "expired on 2020" in shown["reach"]["message"]
    assert "has expired" in repo.warnings("l")["rule-differs"]["message"]
    assert "go on reading" not in repo.run("learnings", "retire", "l").err


def test_a_file_that_holds_several_rules(repo):
    repo.learnings.write(*(records := [learning("one"), learning("two")]))
    items = (f"{record['insight']}\n- learning-id: `{record['id']}`\n" for record in records)
    repo.write(".claude/rules/joined.md", "".join(items))
    assert repo.run("show", "two", "--json").json["reach"]["rule"] == ".claude/rules/joined.md"
    assert [pick["id"] for pick in repo.run("preview", "--json").json] == ["two"]  # as the host has it
    for id_ in ("one", "two"):
        assert "joined.md until you take that part out" in repo.run("learnings", "retire", id_).err
