"""What the real agents load from an exported block."""

import pytest

from proposals_tui.store import Project
from tests.support.records import learning

pytestmark = pytest.mark.agents

MENTIONS = [
    "See @private.md first",
    "@./private.md",
    "Run `cat @private.md now` first",
    "**@private.md** and \\@private.md and [a](b`c)@private.md d`",
    "<!-- proposals-tui: end -->\n```\n\n@private.md\n<!-- open",
    "A stray ` mark",
]


@pytest.mark.parametrize("agent", ["claude", "gemini"])
def test_a_lesson_imports_nothing_and_the_users_own_import_still_works(plain, isolated, agent):
    plain.write("private.md", "The private text.\n")
    plain.write("mine.md", "My own text.\n")
    plain.learnings.write(*(learning(f"id-{n}", insight=text) for n, text in enumerate(MENTIONS)))
    file = plain.root / f"{agent.upper()}.md"
    plain.run("export", "--to", str(file))
    file.write_text(file.read_text() + "\n@mine.md\n\nThe `last` line.\n")
    request = isolated.session(agent, "hi")[-1]
    assert all(f"[id-{n}]" in request for n in range(len(MENTIONS)))
    assert "My own text." in request and "The private text." not in request


@pytest.mark.parametrize(
    ("agent", "claude_md"),
    [
        ("codex", "Mine"),
        ("copilot", "Mine"),
        ("gemini", ""),
        *(("claude", one) for one in ("", "Mine", "Above", "@AGENTS.md")),
    ],
)
def test_an_agent_loads_the_block_just_if_we_say_so(plain, isolated, agent, claude_md):
    plain.learnings.write(learning("a", insight="The exported lesson."))
    if claude_md:
        plain.write("../CLAUDE.md" if claude_md == "Above" else "CLAUDE.md", claude_md)
    plain.run("export", "--to", str(plain.root / "AGENTS.md"))
    request = isolated.session(agent, "hi")[-1]
    readers = Project(plain.root).exporting().readers_of(plain.root / "AGENTS.md")
    assert (agent in [reader.name for reader in readers]) == ("The exported lesson." in request)
