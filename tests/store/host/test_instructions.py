import os

from proposals_tui.model.export.block import with_block
from proposals_tui.store.host.instructions import MAX_CHARACTERS, Instructions


def test_every_file_once_and_the_same_object_until_one_changes(tmp_path):
    (tmp_path / ".claude/rules").mkdir(parents=True)
    for name in ("CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/a.md", ".claude/rules/b.txt"):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf# Title\r\n\r\n- Use pnpm.\r\n")
    (tmp_path / "AGENTS.md").symlink_to("CLAUDE.md")
    instructions = Instructions(tmp_path)
    first = instructions.read(frozenset())
    assert first == tuple(
        (name, 3, "Use pnpm.") for name in ("CLAUDE.md", ".claude/CLAUDE.md", ".claude/rules/a.md")
    )
    assert instructions.read(frozenset()) is first
    (tmp_path / ".claude/rules/a.md").write_text("Use yarn, please.")
    (tmp_path / ".claude/CLAUDE.md").unlink()
    assert [passage.text for passage in instructions.read(frozenset())] == ["Use pnpm.", "Use yarn, please."]


def test_what_is_no_file_of_the_project_is_passed_over(tmp_path):
    root, outside = tmp_path / "project", tmp_path / "outside"
    (root / ".claude/CLAUDE.md").mkdir(parents=True)
    outside.mkdir()
    (outside / "a.md").write_text("Private.")
    (root / "CLAUDE.md").symlink_to(outside / "a.md")
    (outside / "b.md").write_text("Private too.")
    (root / ".claude/rules").symlink_to(outside)
    os.mkfifo(root / "AGENTS.md")
    assert Instructions(root).read(frozenset()) == ()


def test_only_the_start_of_a_huge_file_is_read(tmp_path):
    (tmp_path / "AGENTS.md").write_text(f"First.\n\n```\n{'x' * MAX_CHARACTERS}\n```\n\nLast.")
    assert [passage.text for passage in Instructions(tmp_path).read(frozenset())] == ["First."]


def test_an_exported_block_is_no_instruction_and_other_lines_keep_their_numbers(tmp_path):
    lessons = f"- Use yarn. {'x' * MAX_CHARACTERS}\n- Lock before reading.\n"
    content = with_block(b"\xef\xbb\xbfFirst.\r\n", lessons, general=False) + b"Last.\r\n"
    (tmp_path / "AGENTS.md").write_bytes(content)
    last_line = content.count(b"\n")
    assert Instructions(tmp_path).read(frozenset()) == (
        ("AGENTS.md", 1, "First."),
        ("AGENTS.md", last_line, "Last."),
    )
