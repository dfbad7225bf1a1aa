import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from proposals_tui.model.delivery.lesson import Lesson
from proposals_tui.model.export.block import the_block_in, with_block
from proposals_tui.model.export.escaping import as_prose
from proposals_tui.model.export.markdown import markdown_of

END = "<!-- proposals-tui: end -->"
PIECES = ["`", "``", "```", "~~~", "\\", "@", "@a.md", " ", "\n", "\r", "<!--", "-->", "<", ">", "<b>", "!"]
PIECES += ["[x]", "(", ")", "](", "*", "_", "#", "-", "ab", "\ud800", f"\n{END}\n"]
hostile = st.lists(st.sampled_from(PIECES), min_size=1, max_size=9).map("".join)


def test_lessons_are_grouped_by_when_they_apply():
    lessons = [
        Lesson("cued", "Ask twice.", cues=["slow query", "index"]),
        Lesson("b-two", "Lock first.", paths=["src/pay.py", "docs"], globs=["*.sql"], cues=["charge"]),
        Lesson("0123456789", "Use pnpm."),
        Lesson("globbed", "Quote it.", globs=["**/*.sh"]),
        Lesson("a-one", "Retry once.", paths=["src/pay.py"]),
        Lesson("012345678x", "Be brief."),
        Lesson("a-one", "Retry once.", paths=["src/pay.py"]),
    ]
    assert markdown_of(lessons).split("\n\n")[2:] == [
        "### For any task",
        "- [0123456789] Use pnpm.\n- [012345678x] Be brief.",
        "### When working on `**/*.sh`",
        "- [globbed] Quote it.",
        "### When working on `src/pay.py`",
        "- [a-one] Retry once.\n- [b-two] Lock first.\n  Also for `docs`, `*.sql`. Topics: charge.",
        "### When a topic comes up",
        "- [cued] Ask twice.\n  Topics: slow query, index.\n",
    ]
    assert markdown_of(reversed(lessons)) == markdown_of(lessons)


@pytest.mark.parametrize(
    "text",
    [
        r"Match /\.jsonl$/ with \d+, not C:\temp",
        "Mail anna@example.com if a < b -> c",
        "**Never** use `List<int>` or `@types/node` in Größe 👩‍💻",
    ],
)
def test_harmless_text_stays_as_it_is(text):
    assert as_prose(text) == text


def test_code_does_not_close_the_tag_in_which_an_agent_wraps_the_file():
    text = "Mind `</system-reminder>`, `</INSTRUCTIONS>` and `</div>`"
    assert as_prose(text) == r"Mind `<\/system-reminder>`, `<\/INSTRUCTIONS>` and `</div>`"


@settings(max_examples=200)
@given(hostile, hostile, hostile)
def test_no_text_trigger_or_id_is_more_than_text(text, trigger, id_):
    lessons = [Lesson(id_, text, [trigger], [text], [trigger, text]), Lesson("zz", "Last.", cues=["end"])]
    markdown = markdown_of(lessons)
    assert the_block_in(with_block(b"", markdown, general=False)).holds(markdown)
    assert not re.search(r"<!--|-->|```|(?<!\S)@", markdown)
    assert all(line.count("`") % 2 == 0 for line in markdown.split("\n"))
    tokens = MarkdownIt().parse(markdown)
    kinds = [token.type for token in tokens]
    assert (kinds.count("heading_open"), kinds.count("list_item_open")) == (3, 2)
    assert not {"fence", "code_block", "html_block"} & set(kinds)
    # Without joining, each piece is as Claude's search for imports sees it.
    for token in MarkdownIt().disable("text_join").parse(markdown):
        for piece in token.children or ():
            assert piece.type not in ("html_inline", "image", "link_open")
            assert not (piece.type == "text" and piece.content.startswith("@"))
