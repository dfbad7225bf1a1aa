import pytest

from proposals_tui.model.advice.repeats.instructed import PassageIndex
from proposals_tui.model.advice.repeats.passages import passages_of
from proposals_tui.model.records.line import Line
from tests.support.records import learning

TEXT = """---
paths: src/**
---
# Rules

<!-- a note
over two lines -->
- Store money as integer cents,
  never as floats. <!-- agreed -->
  - Use pnpm.
- **Errors:** Never show raw error messages to clients.

```
Always show raw error messages to clients.
```

| Folder | Job |
|---|---|
| api | Routes |

waves: 5
vcs: github

## Provenance
- learning-id: `a`
"""
STORY = "In the second wave an agent spent an hour on a checkout bug that only showed for large baskets. "


def about(insight, leaving_out=None):
    index = PassageIndex()
    list(index.build(passages_of("CLAUDE.md", TEXT)))
    found = index.about(Line.of(learning("a", insight=insight)), leaving_out)
    return tuple(match and match.passage.place for match in found[:2])


@pytest.mark.parametrize("text", [TEXT, "\ufeff" + TEXT.replace("\n", "\r\n").rstrip()])
def test_passages_and_their_lines(text):
    assert [passage[1:] for passage in passages_of("CLAUDE.md", text)] == [
        (8, "Store money as integer cents, never as floats."),
        (10, "Use pnpm."),
        (11, "**Errors:** Never show raw error messages to clients."),
        (19, "api | Routes"),
        (21, "waves: 5"),
        (22, "vcs: github"),
    ]


def test_a_long_paragraph_is_also_taken_by_sentence():
    passages = passages_of("CLAUDE.md", f"{STORY}\n{STORY}\nClose the pool at exit.")
    assert [passage.line for passage in passages] == [1, 1, 2, 3]
    assert passages[-1].text == "Close the pool at exit."


@pytest.mark.parametrize(
    ("point", "said", "reversed_"),
    [
        ("Money must be stored in integer cents and not in floats.", "CLAUDE.md:8", None),
        ("Clients must not be shown raw error messages.", "CLAUDE.md:11", None),
        ("Always use pnpm.", "CLAUDE.md:10", None),
        ("Always show raw error messages to clients.", None, "CLAUDE.md:11"),
        ("Use npm.", None, "CLAUDE.md:10"),
        ("Round money once, when the invoice is made.", None, None),
    ],
)
def test_the_point_of_a_long_lesson(point, said, reversed_):
    assert about(f"{STORY}{point} The rest of the wave went well.") == (said, reversed_)
    assert about(point, leaving_out="CLAUDE.md") == (None, None)
