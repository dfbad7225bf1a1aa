"""Exporting from the palette, and the reminder on quitting."""

import pytest

from tests.support.records import learning, proposal


def choose_export(terminal):
    return terminal.press(":").see("Type to search").press("export\r")


@pytest.mark.exhaustive
def test_the_palette_exports_and_quitting_says_when_the_block_is_behind(repo, screen):
    long_insight = "Retry a charge with the same key. " * 1000
    repo.learnings.write(learning("general"), learning("tied", cues=["retry charge"], insight=long_insight))
    repo.queue.write(proposal("new"))
    repo.write("CLAUDE.md", "Mine\n")
    terminal = choose_export(screen())
    terminal.see("1 Export 2 learnings to CLAUDE.md", "4 Export 1 learning for any task to AGENTS.md")
    terminal.press("jj").see("Codex reads only the first 32,768 bytes")
    terminal.press("j").lose("Codex reads only")
    terminal.press("2").see("Exported 1 learning to CLAUDE.md")
    repo.run("export", "--general", "--to", str(repo.root / "CLAUDE.md"), "--check")
    terminal.press("a").see("Accepted", "The export in CLAUDE.md is behind").quit()
    terminal.see("CLAUDE.md is behind", "export --general --to CLAUDE.md")


@pytest.mark.exhaustive
def test_an_edited_block_is_overwritten_only_after_a_yes(repo, screen):
    repo.learnings.write(learning("general"))
    file = repo.root / "AGENTS.md"
    repo.run("export", "--to", str(file))
    original = file.read_text()
    file.write_text(original.replace("about-general", "by hand"))
    terminal = screen()
    choose_export(terminal).see("1 Update AGENTS.md").press("\r").see("Overwrite the block").press("n")
    terminal.lose("Overwrite the block")
    assert "by hand" in file.read_text()
    choose_export(terminal).see("1 Update AGENTS.md").press("\r").see("Overwrite the block").press("y")
    terminal.see("Exported 1 learning").quit()
    assert file.read_text() == original
    assert "Nothing decided" in terminal.text and "behind" not in terminal.text
