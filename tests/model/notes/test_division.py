"""Dividing a file into notes as its author did, and reading its front matter."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from proposals_tui.model.notes.division import divide
from proposals_tui.model.notes.document import read_document
from proposals_tui.model.notes.note import as_proposal
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.notes import are_neighbours, own_words

LONG = "Half of what fits in an insight. " * 32


def texts(markdown):
    return [note.text for note in divide(read_document(markdown)).notes]


@pytest.mark.parametrize(
    ("markdown", "notes"),
    [
        (
            "## Never do these\n- Drop a table\n- Force-push",
            ["Never do these: Drop a table", "Never do these: Force-push"],
        ),
        ("##\xa0Never\n-\xa0Sleep\n-\xa0Print", ["Never: Sleep", "Never: Print"]),
        ("Never:\n1. Drop a table\n2. [ ] Force-push", ["Never: Drop a table", "Never: Force-push"]),
        ("# Avoid\n## Git\n**On main**\n- Rebasing", ["Avoid › Git › On main: Rebasing"]),
        ("# Lessons\nDon't do these.\n- a\n- b", ["Don't do these. a", "Don't do these. b"]),
        (
            "## A\n### Do\n- a\n### Don't\n- b\n## B\n### Do\n- c\n### Don't\n- d",
            ["A › Do: a", "A › Don't: b", "B › Do: c", "B › Don't: d"],
        ),
        (
            "## Gotchas\n- **Money**: no floats\n- **Time**: UTC",
            ["Gotchas: **Money**: no floats", "Gotchas: **Time**: UTC"],
        ),
        (
            "- The cache is shared\n- This means keys need a prefix\n- Use UTC",
            ["The cache is shared - This means keys need a prefix", "Use UTC"],
        ),
        (
            "- Builds clash\n- Redirect output to prevent this",
            ["Builds clash - Redirect output to prevent this"],
        ),
        ("- Run:\n```\na # one\nb\n```\n- Next", ["Run: ``` a # one ⏎ b ```", "Next"]),
        (
            "---\nglobs: *.py\ndescription: Never in tests\n---\n- Sleep\n- Print",
            ["Never in tests: Sleep", "Never in tests: Print"],
        ),
        ("# Lessons\n- a\n- b\n## References\nThe wiki.", ["a", "b", "References: The wiki."]),
    ],
)
def test_a_plain_list_gives_each_item_with_what_gives_it_sense(markdown, notes):
    assert texts(markdown) == notes


@pytest.mark.parametrize(
    "body",
    [
        "It hung.\n\nUse the fake clock.",
        "It hung.\n- In CI\n- On a laptop",
        "- Problem: it hung\n- Fix: fake clock\n- Tags: time",
        "**Problem:**\n- It hung\n\n**Fix:**\n- Fake clock",
        "- **Ursache**: Schlaf\n- **Lösung**: Uhr",
        "- It hung in CI\n- Only at night\n- Fix: fake clock",
        "### Summary\nIt hung.\n### Metadata\n- Source: chat\n- Tags: time",
        "### Problem\nIt hung.\n### Three ways out\n- a\n- b\n### One that worked\nThe clock.",
        "**Fix**: the fake clock\n---",
        f"**Kontext:** {LONG}\n\n**Fehler 1, der teuerste von allen:** {LONG}\n\n**Regel:** Uhr",
        f"**On Monday.** {LONG}\n\nIt hung.\n\n**The clock is real.** {LONG}\n\nSo fake it.",
    ],
    ids=lambda body: body[:30],
)
def test_an_entry_is_one_note(body):
    first, second = texts(f"# Lessons\n\n## Slow tests\n{body}\n\n## Other\nMore prose.")
    assert first.startswith("Slow tests: ") and second == "Other: More prose."
    assert set(re.findall(r"\w+", body)) <= set(re.findall(r"\w+", first))


@pytest.mark.parametrize(
    ("markdown", "count"),
    [
        ("## Eins\n### Ursache\nA.\n### Lösung\nB.\n## Zwei\n### Ursache\nC.\n### Lösung\nD.", 2),
        ("## Eins\n- Ursache: a\n- Lösung: b\n## Zwei\n- Ursache: c\n- Lösung: d", 2),
        ("- Problem: a\n- Fix: b\n- Problem: c\n- Fix: d", 2),
        ("# Lessons\n\n**Money.** Use Decimal.\n\nFloats drift.\n\n**Time.** Use UTC.", 2),
        ("# Lessons\n\n**Fehler:** a\n\n**Regel:** b\n\n**Fehler:** c\n\n**Regel:** d", 2),
        (f"## Shop\n\n**Use Decimal.** {LONG}\n\n**Use UTC.** {LONG}", 2),
        (f"## Gotchas\n\n**Money:** {LONG}\n\n**Time:** {LONG}", 2),
        (f"## Shop\n\n**Money:** {LONG * 4}\n\n**Time:** {LONG * 4}", 2),  # one record would lose text
        ("Use Decimal.\n\n---\n\nUse UTC.", 2),
        ("---\nUse Decimal.\n\n---\nUse UTC.", 2),
        ("## Monday\n### Lesson 1\nA.\n### Lesson 2\nB.", 2),
        ("## Release steps\n1. Tag\n2. Push", 1),
        ("# Slow tests\n## Problem\nA.\n## Solution\n- b\n- c", 1),
        ("---\ntitle: Slow tests\ntags: [time]\n---\n# Slow\nProse.\n## Ways\n- a\n- b", 1),
        ("---\nname: clock\n---\n- a\n- b", 1),
        ("---\npaths: [a/**]\n---\nProse.\n## Ways\n- a\n- b", 1),
        ("---\npaths: [a/**]\n---\nProse.\n## Ways\n" + "- a rule of some length\n" * 100, 101),
    ],
    ids=lambda value: str(value)[:30],
)
def test_other_divisions(markdown, count):
    assert len(texts(markdown)) == count


def test_an_entry_leads_with_its_lesson_and_not_its_date():
    entry = (
        "## Clock\n**Logged**: today\n**Status**: open\n\n### Summary\nNever sleep.\n### Details\nIt hangs."
    )
    assert texts(entry) == [
        "Clock: Summary: Never sleep. Details: It hangs. **Logged**: today **Status**: open"
    ]


LINES = (
    *("# Lessons", "# @", "## @", "### @", "### Problem", "### Fix", "@ text.", "@:", "**@**", "**@.** @"),
    *("- @", "1. @", "  - @", "- Fix: @", "- **@**: @", "- [@](a.md)", "- Then @", "-", "", "", "---", "==="),
    *("```", "> @", "<!-- @ -->", "<b>@</b>", "[@]: a.md", "| @ | @ |", "|-|-|", "    @", "Tags: @"),
)


@settings(max_examples=300)
@given(st.lists(st.sampled_from(LINES), max_size=14))
def test_no_word_is_dropped_unnamed(lines):
    words = iter(f"word{letter}{other}" for letter in "abcdef" for other in "abcdef")
    markdown = re.sub("@", lambda _: next(words), "\n".join(lines))
    document = read_document(markdown)
    notes, left_out, fields = divide(document)
    kept = " ".join([*(note.text for note in notes), str(left_out), fields])
    if document.front_matter is None:
        assert set(re.findall(r"word\w\w", markdown)) <= set(re.findall(r"word\w\w", kept))


@pytest.mark.parametrize(
    ("fields", "globs"),
    [
        ('paths:\n  - "src/**/*.{ts,tsx}"\n  - ./lib/', ["src/**/*.{ts,tsx}", "lib/"]),
        ("paths:\n- **/*.py\n- *.pyi", ["**/*.py", "*.pyi"]),
        ("description: \nglobs: *.rs,tests/**\nalwaysApply: false", ["*.rs", "tests/**"]),
        ('globs: [*.ts, "*.js"]', ["*.ts", "*.js"]),
        ("applyTo: '**/*.py, **/*.{c,h}'", ["**/*.py", "**/*.{c,h}"]),
        ('applyTo: "**"', []),
        ("globs: *.rs\nalwaysApply: true", []),
        ("globs: []", []),
        ("globs: *.{js,{ts,tsx}},*.css", ["*.{js,{ts,tsx}}", "*.css"]),
        ('inclusion: fileMatch\nfileMatchPattern: ["api/**", "*.rs"]', ["api/**", "*.rs"]),
        ('inclusion: always\nfileMatchPattern: "*.rs"', []),
    ],
)
def test_a_rules_globs(fields, globs):
    assert read_document(f"---\n{fields}\n---\nText").front_matter.globs == globs


@pytest.mark.parametrize(
    ("fields", "description"),
    [
        ('description: "Say \\"no\\", caf\\u00e9"', 'Say "no", café'),
        ("description: 'It''s so' # a comment", "It's so"),
        ("description: no", "no"),
        ("description: Broken since PR #12", "Broken since PR #12"),
        ("description: Rule: never\n  sleep: at all\nother: [", "Rule: never sleep: at all"),
        ("a: &a [x, x]\nb: &b [*a, *a]\ndescription: Plain", "Plain"),
        ("description: Plain\ndeep: " + "[" * 5000 + "]" * 5000, "Plain"),
    ],
    ids=range(7),
)
def test_front_matter_is_yaml_and_else_read_line_by_line(fields, description):
    assert read_document(f"---\n{fields}\n---\nText").front_matter.text("description") == description


@pytest.mark.parametrize("kind", ["type: user", "metadata: {type: user}", "metadata:\n  type: 'User'"])
@pytest.mark.parametrize("other", ["name: me", "name: a: b"])
def test_a_note_about_the_user_is_recognised_in_invalid_yaml_too(kind, other):
    assert read_document(f"---\n{other}\n{kind}\n---\nLikes tea.").is_about_the_user


def imported(markdown, origin="a.md"):
    notes = divide(read_document(markdown)).notes
    return [Line.of(as_proposal(note, origin, "", (), 0).record) for note in notes]


@pytest.mark.parametrize("headings", ["## Money", "# Shop\n## 2. **Money** (EUR)", "## Shop\nNever:"])
def test_a_notes_own_words_lack_the_headings_that_its_neighbours_have_too(headings):
    one, other = imported(f"{headings}\n- Round twice\n- Use floats")
    assert (own_words(one), own_words(other)) == ("Round twice", "Use floats")
    assert are_neighbours(one, other) and not are_neighbours(one, *imported("- Tip", "b.md"))
