"""An imported rule holds where its author meant it to."""

import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import Triggers
from tests.support.finding import answer, lesson
from tests.support.records import learning
from tests.support.repo import Repo

RULE = "- Keep src/pay.py short and plain.\n"


def imported(repo, name, text, *flags):
    repo.write(name, text)
    repo.run("import", str(repo.root / name), *flags)
    return Line.of(repo.queue.records[-1])


@pytest.mark.parametrize(
    ("name", "fields", "paths", "globs", "cues"),
    [
        ("api/CLAUDE.md", "", ["api"], [], []),
        ("apps/api/.claude/CLAUDE.md", "", ["apps/api"], [], []),
        ("web/.cursor/rules/a.mdc", "globs: *.ts\nalwaysApply: true", ["web"], [], []),
        ("web/.cursor/rules/ui/a.mdc", "globs: *.ts,src/**", [], ["web/**/*.ts", "web/src/**"], []),
        ("web/.cursor/rules/a.mdc", "globs: web/src/**", [], ["web/src/**"], []),
        ("web/.claude/rules/a.md", 'paths: ["/a.ts", "!*.d.ts"]', [], ["web/a.ts", "!web/**/*.d.ts"], []),
        (".cursor/rules/a.mdc", "globs: *.{js,{ts,tsx}}", [], ["*.js", "*.ts", "*.tsx"], []),
        (".openhands/microagents/a.md", "name: a\ntriggers:\n- refund\n- '...'", [], [], ["refund"]),
        ("CLAUDE.md", "", ["src/pay.py"], [], []),
        ("docs/lessons.md", "", ["src/pay.py"], [], []),
    ],
)
def test_a_rule_keeps_its_scope(plain, name, fields, paths, globs, cues):
    front_matter = fields and f"---\n{fields}\n---\n"
    assert imported(plain, name, front_matter + RULE).triggers == Triggers(paths, globs, cues)


def test_a_distilled_rule_keeps_its_scope(plain, judge):
    judge.replies(answer(lesson(quote="short and plain")))
    line = imported(plain, "src/AGENTS.md", f"---\ntriggers: [refund]\n---\n{RULE}", "--distil")
    assert line.triggers == Triggers(["src"], [], ["refund"])


def test_a_heading_keeps_the_stars_of_a_glob_and_the_note_keeps_its_id(plain):
    line = imported(plain, "a.md", "## **Only** in `src/**/*.py`\n- Add types.\n")
    assert line.subject == line.insight == "Only in `src/**/*.py`: Add types."
    assert line.id == "63e815d1-7ccf-5212-9c76-b4d689483593"  # as release 1.3 gave it


def test_a_file_with_brackets_in_its_path_is_tied_by_a_glob(plain):
    plain.write("app/[id]/page.tsx", "")
    line = imported(plain, "a.md", "- Test app/[id]/page.tsx with src/pay.py.\n")
    assert line.triggers == Triggers(["src/pay.py"], ["app/[id]/page.tsx"], [])


@pytest.mark.parametrize("is_printed", [False, True])
def test_an_export_imports_as_the_same_lessons(plain, tmp_path, is_printed):
    awkward = r"Put `<!-- a --> @b` and <div>x</div> in [it](url) for @me, not C:\<d> or ` or \\@e: __f__ \."
    lessons = [
        learning("any", type="anti-pattern", insight="Mind src/pay.py: always."),
        learning("awkward", insight=awkward, cues=["C++ build", "@mention"]),
        learning(
            "files", file_paths=["src/a.py", "b"], file_globs=["**/*.sql", "!x", "docs/"], cues=["slow"]
        ),
        learning("first", file_globs=["Dockerfile", "docs/"]),
        learning("later", file_paths=["Dockerfile"], file_globs=["Makefile", "*.mk"]),
        learning("guarded", guards=["run git push --force*", "write *.go a, b `c`"]),
    ]
    other = Repo(tmp_path / "other")
    other.learnings.write(*lessons)
    file = other.root / "AGENTS.md"
    file.write_text(other.run("export").out if is_printed else "")
    if not is_printed:
        other.run("export", "--to", str(file))
    assert "6 exported lessons that this project knows" in other.run("import", str(file)).err
    plain.run("import", str(file))

    def said(records):
        return sorted((line.wording[:3], line.triggers) for line in map(Line.of, records))

    assert said(plain.queue.records) == said(lessons) and not other.queue.records
    assert plain.run("import", str(file), "--json").json["done"] == []


def test_what_was_added_to_a_block_by_hand_is_imported_with_the_place_of_its_section(plain):
    plain.learnings.write(learning("ours", file_globs=["*.sql"], cues=["slow"]))
    file = plain.root / "AGENTS.md"
    plain.run("export", "--to", str(file))
    added = "- Name each\n  index.\n\nRun EXPLAIN\nfirst.\n\n### Never\n* Drop a table.\n"
    file.write_text(file.read_text().replace("Topics: slow.\n", f"Topics: slow.\n{added}"))
    plain.run("import", str(file))
    assert {one["insight"]: one.get("file_globs") for one in plain.queue.records} == {
        "Name each index.": ["*.sql"],
        "Run EXPLAIN first.": ["*.sql"],
        "Never: Drop a table.": None,
    }
