import pytest
from hypothesis import given
from hypothesis import strategies as st

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cited_paths, cites_of
from proposals_tui.model.advice.cited.mentions import MOST_MENTIONS, MentionKind, mentions
from proposals_tui.model.records.line import Line

FILES = {"src/a.py", "a.py", "b.py", "app/[slug]/page.tsx", "app/(shop)/[[...all]]/x.ts", "Dockerfile"}
FILES |= {
    ".gitignore",
    "文档/说明.md",
    "docs/说明.md",
    "my notes/a.py",
    "./a.py",
    "Next.js",
    "größe.py",
    "test",
}


def cited(text):
    def look_up(mention):
        if mention.name in FILES or mention.kind is MentionKind.COMMIT:
            return Cite(mention.text, mention.kind, CiteState.FOUND, mention.name, mention.line, mention.end)
        return None

    cites = cites_of(Line.of({"insight": text}), look_up)
    return [":".join(str(part) for part in (c.path, c.line, c.end) if part) for c in cites]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("See src/a.py.", ["src/a.py"]),
        (
            "a.py:42, a.py:10-20; a.py#L7 a.py#L1-L3 a.py:5:9: a.py:42",
            ["a.py:42", "a.py:10:20", "a.py:7", "a.py:1:3", "a.py:5"],
        ),
        ("a.py:0 b.py:9-2", ["a.py", "b.py:9"]),
        ("`a.py` (b.py) [src/a.py:3]", ["a.py", "b.py", "src/a.py:3"]),
        ("[the file](src/a.py) **b.py** a.py's", ["src/a.py", "b.py", "a.py"]),
        ("(app/[slug]/page.tsx:12)", ["app/[slug]/page.tsx:12"]),
        ("[app/(shop)/[[...all]]/x.ts]", ["app/(shop)/[[...all]]/x.ts"]),
        ("Run ./a.py; test the Dockerfile and .gitignore!", ["./a.py", "Dockerfile", ".gitignore"]),
        ("请看src/a.py:4第四行和app/[slug]/page.tsx的内容", ["src/a.py:4", "app/[slug]/page.tsx"]),
        ("文档/说明.md的内容。请看docs/说明.md", ["文档/说明.md", "docs/说明.md"]),
        ("In `my notes/a.py:2` and größe.py", ["my notes/a.py:2", "größe.py"]),
        ("a.py/b.py src/a.py::test_it", ["a.py", "b.py", "src/a.py"]),
        ("Next.js 15.2, e.g. https://x.test/?f=a.py www.x.test/a.py https://x.test/c/2f2b608", []),
        ("other/[id]/a.py ../a.py data.py a.pyc **/a.py", []),
        ("2f2b608..569C324, post-8afd005 (440e1f3).", ["2f2b608", "569c324", "8afd005", "440e1f3"]),
        ("4869b158-9f08-418a-b856-f95050e45f4f #1234567 0.12345678 abc123 x2f2b608 2f2b608.js", []),
    ],
)
def test_the_forms_of_a_citation(text, expected):
    assert cited(text) == expected


def test_plain_prose_mentions_nothing():
    assert mentions(Line.of({"insight": "Use Next.js 15.2 and/or v1.2.3, e.g. 3/4 of it. Done..."})) == []


def test_older_shapes_are_read_once():
    line = Line.of({"name": "a.py", "body": "b.py", "evidence": ["c.py", "d.py"], "files": ["bin/my tool"]})
    assert [mention.name for mention in mentions(line)] == ["a.py", "b.py", "c.py", "d.py", "bin/my tool"]
    assert mentions(line) is mentions(line)


@pytest.mark.parametrize(
    "piece", ["a", ".", "a/", "[", "(a", "`", "a.b:1", "文.", "a://", "Aaa", "a.a/", "-"]
)
@pytest.mark.exhaustive
def test_hostile_text_ends(piece):
    """A scan that is not linear would take hours."""
    found = mentions(Line.of({"insight": "x.py " + piece * (2**18 // len(piece)) + "/"}))
    assert found[0].name == "x.py"
    assert len(found) <= 2 * MOST_MENTIONS


@given(st.text("a.py/:1-[]() `#L文@\\\n", max_size=40))
def test_a_mention_is_in_the_text(text):
    for mention in mentions(Line.of({"insight": text})):
        assert mention.text in text
        assert mention.text.startswith(mention.name)


def found(path, state=CiteState.FOUND, **more):
    return Cite(path, MentionKind.FILE, state, path, **more)


def test_json_has_the_five_keys():
    cite = Cite("a.py:3-4", MentionKind.FILE, CiteState.PAST_END, "src/a.py", 3, 4)
    assert cite.to_json() == {
        "text": "a.py:3-4",
        "kind": "file",
        "state": "past-end",
        "path": "src/a.py",
        "line": 3,
    }


def test_cited_paths_follow_moves_and_fit_the_schema():
    line = Line.of({"file_paths": ["old.py", "./kept.py", "lib/"]})
    cites = [
        found("app/[slug]/page.tsx"),
        found("[top].tsx"),
        found("kept.py"),
        found("lib/{x}.py"),
        found("deep/" + "𝒳" * 126),
        found("gone.py", CiteState.GONE),
        found("new.py", CiteState.MOVED, listed_as=("old.py",)),
    ]
    assert cited_paths(line, cites) == ["new.py", "./kept.py", "lib/", "app", "deep"]


def test_cited_paths_stop_at_twenty_and_lose_none():
    cites = [found(f"{n}.py") for n in range(30)]
    assert cited_paths(Line.of({"file_paths": ["z"]}), cites) == ["z", *(f"{n}.py" for n in range(19))]
    many = [f"p{n}" for n in range(25)]
    assert cited_paths(Line.of({"files": many}), cites) == many
