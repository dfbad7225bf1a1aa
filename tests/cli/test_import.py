"""Queueing notes that were written elsewhere."""

import pytest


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
def test_a_list_ignores_the_quota_and_is_one_undo(plain, save):
    items = "".join(f"{n}. Lesson number {n}\n   goes on.\n   - With a detail.\n" for n in range(1, 9))
    plain.write(
        "tasks/lessons.md", save(f"# Lessons\nAn introduction.\n\n## Tests\n{items}\n```\n- code\n```\n")
    )
    assert (
        len(plain.run("import", str(plain.root / "tasks/lessons.md"), "--dry-run", "--json").json["done"])
        == 8
    )
    assert "2 paragraphs outside its lists" in plain.run("import", str(plain.root / "tasks")).err
    first = plain.queue.records[0]
    assert len(plain.pending()) == 8 and first["insight"] == "Lesson number 1 goes on. - With a detail."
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
    assert plain.run("recall").out == f"- convention: {item}\n"
    assert "floats drift by a cent" in plain.run("preview").out
