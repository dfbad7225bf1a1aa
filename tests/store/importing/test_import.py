"""Queueing notes that were written elsewhere."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.records import TOKEN, learning, proposal

BY_1_2 = Path(__file__).parents[2] / "data/imported_by_1_2"  # notes, and the queue that 1.2 made of them


def note(body, kind="type: feedback", description="Use the fake clock: never sleep"):
    return f"---\nname: Fake clock\ndescription: {description}\n{kind}\n---\n\n{body}\n"


def test_claudes_memory(plain, memory):
    memory("MEMORY.md", "# Memory\n- [Clock](clock.md) — never sleep\n- An older lesson, kept in the index\n")
    original = memory(
        "clock.md", note("Tests of src/pay.py hang.\n\n**Why:** time.", "metadata:\n  type: project")
    )
    memory("me.md", note("Likes tea.", "metadata:\n  node_type: memory\n  type: 'user'"))
    before = original.read_bytes()
    said = plain.run("import").err
    assert f"does not stop Claude from loading it: {original.parent}" in said and "Left out me.md" in said
    older, clock = plain.queue.records
    assert older["insight"] == "An older lesson, kept in the index"
    assert clock["insight"] == "Use the fake clock: never sleep. Tests of src/pay.py hang. **Why:** time."
    assert (clock["subject"], clock["file_paths"]) == ("Fake clock", ["src/pay.py"])
    assert str(original.parent).encode() not in plain.queue.bytes

    assert str(original) in plain.run("discard", clock["id"]).err and original.read_bytes() == before
    plain.run("edit", older["id"], "--insight", "Reworded")
    plain.run("accept", older["id"])
    plain.learnings.write()  # as when the host drops it
    assert plain.run("import", "--json").json["done"] == []
    memory("clock.md", note("Now it says more."))
    assert len(plain.run("import", "--json").json["done"]) == 1


@pytest.mark.parametrize("save", [str, lambda text: "\ufeff" + text.replace("\n", "\r\n").rstrip()])
@pytest.mark.exhaustive
def test_a_list_ignores_the_quota_and_is_one_undo(plain, save):
    items = "".join(f"{n}. Lesson number {n}\n   goes on.\n   - With a detail.\n" for n in range(1, 9))
    plain.write(
        "tasks/lessons.md", save(f"# Lessons\nAn introduction.\n\n## Tests\n{items}\n```\n- code\n```\n")
    )
    assert (
        len(plain.run("import", str(plain.root / "tasks/lessons.md"), "--dry-run", "--json").json["done"])
        == 8
    )
    assert "its introduction (“An introduction.”)" in plain.run("import", str(plain.root / "tasks")).err
    first = plain.queue.records[0]
    assert (
        len(plain.pending()) == 8 and first["insight"] == "Tests: Lesson number 1 goes on. - With a detail."
    )
    assert first["evidence"] == "From tasks/lessons.md, under “Tests”."
    plain.run("undo")
    assert (
        plain.pending() == []
        and len(plain.run("import", str(plain.root / "tasks"), "--json").json["done"]) == 8
    )


@pytest.mark.parametrize(
    ("words", "said"), [(900, "are in the evidence, which"), (3000, "stay in the original")]
)
def test_nothing_is_cut_silently(plain, memory, words, said):
    memory(
        "long.md",
        note(body := " ".join(f"😀{n}" for n in range(words)), description=">\n  In short,\n  this"),
    )
    assert said in plain.run("import").err and len(plain.pending()) == 1
    (record,) = plain.queue.records
    kept = f"{record['insight']} {record['evidence'].partition('It goes on: ')[2]}"
    assert f"In short, this. {body}".startswith(kept) and kept.endswith("😀899") == (words == 900)


def test_an_unreadable_note_costs_no_other(plain, memory):
    assert "no memory" in plain.run("import", code=1).err
    memory("good.md", "Prose without front matter.")
    memory("bad.md", "").write_bytes(b"caf\xe9")
    assert "bad.md: it is not UTF-8" in plain.run("import", code=1).err and len(plain.pending()) == 1


def test_a_list_item_is_delivered_once_and_is_not_about_its_list(plain):
    item = (
        "**Round with Decimal** in every module that handles money, since floats drift by a cent on splits."
    )
    plain.write("lessons.md", f"- {item}\n")
    plain.run("import", str(plain.root / "lessons.md"))
    assert plain.run("list", "--details", "--json").json[0]["cites"] == []
    plain.run("accept", "--all")
    assert plain.run("recall").out.endswith(f"] convention: {item}\n")
    assert "floats drift by a cent" in plain.run("preview").out


def insights(repo):
    return [record["insight"] for record in repo.queue.records]


def test_rule_files_bring_their_globs(plain):
    plain.write(
        "rules/web.mdc", "---\nglobs: *.{ts,tsx}, ../up/*\n---\n- Unlike src/pay.py, use tabs\n- Lint"
    )
    plain.write("rules/py.md", "---\npaths:\n  - src/**\n---\n- Lint")
    plain.write("rules/notes.txt", "Not Markdown")
    said = plain.run("import", str(plain.root / "rules")).err
    assert "the globs ../up/*" in said and "not Markdown: notes.txt" in said
    lint, tabs = plain.queue.records
    assert tabs["file_globs"] == ["*.ts", "*.tsx"] and not tabs.get("file_paths")
    assert lint["file_globs"] == ["src/**", "*.ts", "*.tsx"]


def test_a_link_to_more_notes_is_no_scope(plain):
    for name in ("docs/money.md", "docs/time.md", "docs/more.md", "CHANGELOG.md"):
        plain.write(name, "Text")
    plain.write(
        "lessons.md",
        "## Money — [`docs/money.md`](docs/money.md)\n"
        "- Round in src/pay.py, as [this](docs/more.md) explains. See `docs/time.md`.\n"
        "- Never edit `CHANGELOG.md` by hand\n"
        "- [Time](docs/time.md) — more\n",
    )
    plain.commit()
    assert "links to other notes (“[Time]" in plain.run("import", str(plain.root / "lessons.md")).err
    assert [record["file_paths"] for record in plain.queue.records] == [["src/pay.py"], ["CHANGELOG.md"]]
    assert insights(plain)[1] == "Money: Never edit `CHANGELOG.md` by hand"


def test_what_git_ignores_is_taken_only_when_named(plain):
    plain.write(".gitignore", "private/\n*.local.md\nkept/*\n!kept/shared.md\n")
    for name in ("a.md", "a.local.md", "private/b.md", ".git/c.md", "kept/shared.md", "kept/own.md"):
        plain.write(name, f"Text of {name}")
    (plain.root / "link.md").symlink_to("private/b.md")
    plain.run("import", str(plain.root / "kept"))
    assert "what git ignores: a.local.md, private/" in plain.run("import", str(plain.root)).err
    assert "nothing is taken from .git" in plain.run("import", str(plain.root / ".git/c.md"), code=1).err
    assert insights(plain) == ["Text of kept/shared.md", "Text of a.md"]
    plain.run("import", str(plain.root / "private"))
    assert insights(plain)[2:] == ["Text of private/b.md"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("blank.md", "---\n" + "\n" * 80_000 + "---\nText", "front matter has over 16,000 characters"),
        ("large.md", "word " * 200_001, "over 1,000,000 bytes"),
        ("d/" * 21 + "deep.md", "Text", "over 20 folders deep"),
    ],
    ids=["front-matter", "size", "depth"],
)
def test_what_is_beyond_a_limit_is_refused_and_costs_no_other(plain, name, text, said):
    plain.write(f"notes/{name}", text)
    plain.write("notes/" + "d/" * 20 + "good.md", "Good")
    assert said in plain.run("import", str(plain.root / "notes"), code=1).err
    assert insights(plain) == ["Good"]


def test_our_own_block_is_not_divided_into_notes(plain):
    plain.learnings.write(learning("ours"))
    plain.run("export", "--to", str(plain.root / "AGENTS.md"))
    block = (plain.root / "AGENTS.md").read_text()
    plain.write("AGENTS.md", f"- Before\n\n{block}\n- After\n")
    plain.run("import", str(plain.root / "AGENTS.md"))
    assert insights(plain) == ["Before", "After"]


@pytest.mark.parametrize("decision", [("discard", "--all"), ("accept", "--all", "--force"), ("list",)])
def test_what_1_2_offered_is_not_offered_again(plain, decision):
    notes = shutil.copytree(BY_1_2 / "notes", plain.root / "notes")
    plain.queue.write((BY_1_2 / "queue.jsonl").read_bytes())
    plain.run(*decision)
    before = len(plain.queue.records)
    for name in ("list.md", "prose.md"):
        (notes / name).write_text((notes / name).read_text() + f"\n## Added\n\nLater, to {name}\n")
    assert "that an earlier import offered" in plain.run("import", str(notes)).err
    rounding, *added = insights(plain)[before:]
    assert rounding.startswith("Rounding: Floats drifted")  # 1.2 took only its tags
    assert added == ["Added: Later, to list.md", "Added: Later, to prose.md"]


def test_subagents_memory_and_an_emoji_in_the_path(plain, home):
    root = plain.root.with_name("shop🛒")
    shutil.copytree(plain.root, root)
    slug = re.sub("[^A-Za-z0-9]", "-", str(plain.root)) + "--"
    for folder in (home / f".claude/projects/{slug}/memory", root / ".claude/agent-memory/reviewer"):
        folder.mkdir(parents=True)
        (folder / "MEMORY.md").write_text(f"- Kept in {folder.name}")
    said = type(plain)(root).run("import").err
    assert "Imported “Kept in memory”" in said and "Imported “Kept in reviewer”" in said


def test_items_under_one_long_heading_differ_in_subject_and_are_listed_as_far_as_they_fit(plain, monkeypatch):
    start = "Keep every amount of money as a Decimal, from the form to the ledger, and round it only once, "
    plain.write(
        "a.md", f"# Shop\n## Payments\n- {start}late\n- {start}early\n- {start}{TOKEN} " + "more " * 99
    )
    plain.run("import", str(plain.root / "a.md"))
    assert len({record["subject"] for record in plain.queue.records}) == 3
    monkeypatch.setenv("COLUMNS", "170")
    rows = plain.run("list").out.splitlines()
    assert rows[0].endswith(f"Payments: {start}late") and len(rows[2]) == 170
    assert TOKEN[:12] not in rows[2]


def test_an_entry_with_a_summary_is_listed_by_that_and_not_by_its_number(plain, monkeypatch):
    monkeypatch.setenv("COLUMNS", "170")
    summary = "Ask before you remove a screenshot that the README shows to new users."
    plain.write("a.md", f"## [LRN-001] correction\n### Summary\n{summary}\n### Details\nOne was lost.")
    plain.run("import", str(plain.root / "a.md"))
    assert plain.run("list").out.endswith(f"convention  {summary} Details: One was lost.\n")
    assert insights(plain)[0].startswith("[LRN-001] correction: ")


def test_notes_of_one_file_are_no_rivals_but_a_later_wording_is(plain):
    rules = "# Plugins\n- Always sync the plugins after a change.\n- Never sync the plugins after a change.\n"
    plain.write("notes.md", rules)
    first, _ = plain.run("import", str(plain.root / "notes.md"), "--json").json["done"]
    assert plain.warnings(first) == {}
    plain.write("notes.md", "# Plugins\n- Never sync the plugins after any change.\n")
    plain.run("import", str(plain.root / "notes.md"))
    assert "conflict" in plain.warnings(first)


def test_hundreds_of_changes_print_a_summary(repo):
    ids = [f"id-{number:03}" for number in range(200)]
    repo.queue.write(*map(proposal, ids))
    done = repo.run("discard", "--all", "--json")
    assert done.json["done"] == ids and len(done.err.splitlines()) == 6 and "200 changes in all" in done.err
    again = repo.run("discard", *ids, "missing", "--json", code=1)
    assert len(again.json["skipped"]) == 201 and len(again.err.splitlines()) == 7
    assert "200 skipped as already-done" in again.err and "missing: not-found" in again.err


def test_no_cut_leaves_a_part_of_a_secret_or_of_an_address(plain):
    password = "kq7zvt2rmx9wpb4djh8fgc3nys"
    secret = f"postgres://application:{password}@db/shop"
    over_the_insight = [f"- {'é' * (2000 - spare)}/{secret}" for spare in (30, 45)]
    notes = [f"- Use {secret}", f"- {'word ' * 398}password: {password}", *over_the_insight]
    plain.write("a.md", "\n".join([*notes, "- Ask maria.fernanda.gonzalez.rodriguez@mailbox.shop.io first"]))
    plain.write("b.md", f"---\nname: Long\nmore: {'é' * 1450} {secret}\n---\nBody.")
    said = plain.run("import", str(plain.root / "a.md"), str(plain.root / "b.md")).err
    assert len(plain.queue.records) == 6 and "The original still has it: a.md" in said
    for part in (password[:6], password[-6:]):
        assert part not in plain.queue.bytes.decode() + said
    plain.run("redact", plain.queue.ids[4])
    assert b"maria" not in plain.queue.bytes
