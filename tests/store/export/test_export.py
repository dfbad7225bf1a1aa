import errno
import os
import stat

import pytest

from proposals_tui.store import Project
from proposals_tui.store.export import exported
from tests.support.records import TOKEN, days_from_now, learning, proposal

BEGIN, END = b"<!-- proposals-tui: begin", b"<!-- proposals-tui: end -->"
BOM = b"\xef\xbb\xbf"
GENERAL = learning("general", insight="Install packages with pnpm, and never commit another lock file.")
TIED = learning("tied", insight="Retry a charge with the same idempotency key.", file_paths=["src/pay.py"])


@pytest.fixture(autouse=True)
def in_a_project(repo, monkeypatch):
    repo.learnings.write(GENERAL, TIED)
    monkeypatch.chdir(repo.root)


@pytest.fixture
def agents_md(repo):
    return repo.root / "AGENTS.md"


def export(repo, *options, to="AGENTS.md", code=0):
    """Returns what the command says."""
    ran = repo.run("export", "--to", to, *options, code=code)
    assert ran.out == ""
    return ran.err


def around_the_block(content):
    return content[: content.rindex(BEGIN)], content[content.rindex(END) + len(END) :]


def readers(repo, name="AGENTS.md"):
    return {agent.name for agent in Project(repo.root).exporting().readers_of(repo.root / name)}


def behind(repo):
    return [file.command for file in Project(repo.root).exporting().behind()]


def test_it_prints_the_live_learnings_and_says_which_it_leaves_out(repo):
    expired = learning("expired", expires_at=days_from_now(-1))
    secret = learning("secret", subject=f"Use {TOKEN}")
    repo.learnings.append(expired, secret, learning("hidden", cues=["a\x1b[2Jb"]), b"not json\n")
    repo.queue.write(proposal("pending"))
    ran = repo.run("export")
    assert [line for line in ran.out.splitlines() if line.startswith("- ")] == [
        f"- [general] convention/about-general: {GENERAL['insight']}",
        f"- [tied] convention/about-tied: {TIED['insight']}",
    ]
    assert "Left out secret: it may hold a secret" in ran.err and "Left out hidden" in ran.err
    assert "Left out 1 expired learning." in ran.err
    assert "1 bad line" in ran.err and TOKEN not in ran.err
    general = repo.run("export", "--general").out
    assert GENERAL["insight"] in general and TIED["insight"] not in general


def test_order_confidence_dates_and_the_queue_change_no_byte(repo, agents_md):
    export(repo)
    before = agents_md.read_bytes(), agents_md.stat().st_mtime_ns
    repo.learnings.write(BOM, TIED | {"confidence": 1, "expires_at": days_from_now(900)}, b"\r\n", GENERAL)
    repo.queue.write(proposal("correction", replaces="tied"))
    assert "is up to date" in export(repo)
    assert (agents_md.read_bytes(), agents_md.stat().st_mtime_ns) == before
    assert repo.run("export").out.encode() in agents_md.read_bytes()


@pytest.mark.parametrize(
    "original",
    [
        b"",
        BOM,
        b"No final newline",
        BOM + b"# Title\r\n\r\nText\r\n",
        b"Gr\xf6\xdfe \xff\n\n\n",
        b"```md\n" + BEGIN + b" -->\n- An example\n" + END + b"\n```\n",
        b"- ~~~~\n  ~~~\n  " + END + b"\n  ~~~~\n",
        b"It ends with `" + END + b"`.\n\n    " + END + b"\n",
        b"```\nA fence that is never closed\n",
    ],
)
def test_every_byte_outside_the_block_stays(repo, agents_md, original):
    agents_md.write_bytes(original)
    agents_md.chmod(0o640)
    export(repo)
    assert agents_md.read_bytes().startswith(original)
    if b"\r\n" in original:
        assert b"\n" not in agents_md.read_bytes().replace(b"\r\n", b"")
    agents_md.write_bytes(agents_md.read_bytes() + b"After \xe9\r\nit")
    outside = around_the_block(agents_md.read_bytes())
    repo.learnings.write(GENERAL)
    export(repo)
    assert around_the_block(agents_md.read_bytes()) == outside
    assert TIED["insight"].encode() not in agents_md.read_bytes()
    assert stat.S_IMODE(agents_md.stat().st_mode) == 0o640
    assert repo.litter() == []


def test_check_writes_nothing_and_exits_1_while_the_file_is_behind(repo, agents_md):
    assert "has no exported block" in export(repo, "--check", code=1)
    assert not agents_md.exists()
    export(repo)
    export(repo, "--check")
    repo.learnings.write(GENERAL, TIED | {"cues": ["charge"]})
    before = repo.all_bytes()
    assert "`proposals-tui export --to AGENTS.md` updates it" in export(repo, "--check", "--force", code=1)
    assert repo.all_bytes() == before
    export(repo, "--general")
    export(repo, "--general", "--check")
    assert "was exported with --general" in export(repo, "--check", code=1)
    repo.run("export", "--check", code=2)


def test_an_edited_block_is_overwritten_only_by_force(repo, agents_md):
    export(repo)
    original = agents_md.read_bytes()
    edited = original.replace(b"with pnpm", b"with yarn\n```")
    agents_md.write_bytes(edited)
    assert "edited by hand" in export(repo, "--check", code=1)
    assert "--force" in export(repo, code=1)
    assert agents_md.read_bytes() == edited
    export(repo, "--force")
    assert agents_md.read_bytes() == original


def test_other_line_ends_are_no_edit(repo, agents_md):
    export(repo)
    agents_md.write_bytes(BOM + agents_md.read_bytes().replace(b"\n", b"\r\n").rstrip())
    export(repo, "--check")
    repo.learnings.write(TIED)
    export(repo)
    assert around_the_block(agents_md.read_bytes()) == (BOM, b"")
    assert b"\n" not in agents_md.read_bytes().replace(b"\r\n", b"")


def test_empty_markers_choose_the_place(repo, agents_md):
    agents_md.write_bytes(b"Above\n" + BEGIN + b" -->\n" + END + b"\nBelow\n")
    export(repo)
    assert around_the_block(agents_md.read_bytes()) == (b"Above\n", b"\nBelow\n")
    export(repo, "--check")


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"Mine\n" + BEGIN + b" -->\nMine too\n", "begins on line 2 and never ends"),
        (b"Mine\n" + END + b"\n", "ends on line 2 and never begins"),
        (END + b"\nMine\n" + BEGIN + b" -->\n", "markers on lines 1, 3"),
        ((BEGIN + b" -->\n" + END + b"\nMine\n") * 2, "markers on lines 1, 2, 4, 5"),
        ("Mine".encode("utf-16"), "is not text in UTF-8"),
    ],
)
def test_a_file_without_one_clear_place_is_left_even_with_force(repo, agents_md, content, why):
    agents_md.write_bytes(content)
    assert why in export(repo, "--force", code=1)
    assert why in export(repo, "--check", code=1)
    assert agents_md.read_bytes() == content


@pytest.mark.parametrize("link", [os.symlink, os.link])
def test_a_link_stays_a_link(repo, agents_md, link):
    repo.write("CLAUDE.md", "Mine\n")
    link("CLAUDE.md", agents_md)
    export(repo)
    assert agents_md.samefile(repo.root / "CLAUDE.md") and agents_md.is_symlink() == (link is os.symlink)
    assert END in agents_md.read_bytes()


def test_a_file_outside_the_project_is_written_only_if_it_is_named(repo, agents_md, home):
    outside = home / "notes.md"
    outside.write_text("Mine\n")
    agents_md.symlink_to(outside)
    assert f"leads out of the project by a symlink, to {outside}" in export(repo, code=1)
    assert outside.read_text() == "Mine\n"
    export(repo, to=str(outside))
    assert END in outside.read_bytes()


def test_what_cant_be_written_is_said_and_nothing_is_lost(repo, agents_md, monkeypatch):
    repo.write("AGENTS.md", "Mine\n")
    os.mkfifo("pipe.md")
    os.symlink("loop.md", "loop.md")
    before = repo.all_bytes()
    assert "not a regular file" in export(repo, to="pipe.md", code=1)
    assert "Can't write loop.md" in export(repo, to="loop.md", code=1)
    assert "Can't write AGENTS.md/a.md" in export(repo, to="AGENTS.md/a.md", code=1)
    assert "To print, leave --to out" in export(repo, to="-", code=2)
    assert "needs a file's name" in export(repo, to="", code=2)
    assert "of the store" in export(repo, to=str(repo.learnings.path), code=1)
    agents_md.chmod(0o444)
    assert "read-only" in export(repo, code=1)
    agents_md.chmod(0o644)

    def full_disk(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full_disk)
    assert "Free some disk space" in export(repo, code=1)
    assert repo.all_bytes() == before


def test_a_clone_without_the_store_keeps_its_block_and_is_not_behind(repo, agents_md):
    export(repo)
    before = agents_md.read_bytes()
    repo.learnings.path.unlink()
    assert behind(repo) == []
    assert "has no store of learnings" in export(repo, code=1)
    assert agents_md.read_bytes() == before


def test_it_says_when_a_connected_agent_will_not_load_the_file(repo):
    assert export(repo) == "Exported 2 learnings to AGENTS.md.\n"
    for agent in ("claude", "codex", "gemini"):
        repo.run("connect", agent)
    said = export(repo)
    assert "Gemini does not load AGENTS.md: it looks for GEMINI.md" in said
    assert "Claude" not in said and "Codex" not in said
    repo.write("CLAUDE.md", "Mine\n")
    repo.write("GEMINI.md", "@./AGENTS.md\n")
    said = export(repo)
    assert "Claude ignores AGENTS.md: it loads CLAUDE.md. Put the line @AGENTS.md" in said
    assert "Gemini" not in said
    export(repo, to="CLAUDE.md")
    assert export(repo) == "AGENTS.md is up to date.\n"


def test_it_says_where_codex_cuts_the_file(repo, agents_md):
    repo.run("connect", "codex")
    agents_md.write_bytes(b"\n" * 32 * 1024)
    assert "Codex cuts AGENTS.md at 32 KiB, and it has 33 KiB" in export(repo)
    repo.write(".codex/config.toml", "project_doc_max_bytes = 65536\n")
    assert "cuts" not in export(repo)
    repo.write(".codex/config.toml", "project_doc_max_bytes = 512\n")
    assert "cuts AGENTS.md at 0.5 KiB" in export(repo)


def test_who_loads_a_file_goes_by_the_agents_settings_and_the_folders_above(repo):
    repo.write("TEAM.md", "Ours")
    repo.write(".codex/config.toml", 'project_doc_fallback_filenames = ["TEAM.md"]')
    assert readers(repo, "TEAM.md") == {"codex"}
    repo.run("connect", "claude")
    export(repo)
    assert (readers(repo), readers(repo, "TEAM.md")) == ({"claude", "codex", "copilot"}, set())
    (repo.root.parent / "CLAUDE.md").write_text("Above")
    assert "it loads ../CLAUDE.md. Put the line @AGENTS.md in CLAUDE.md" in export(repo)
    repo.write(".claude/settings.json", '{"claudeMdExcludes": ["**/CLAUDE.md"]}')
    assert "Claude is set not to load CLAUDE.md" in export(repo, to="CLAUDE.md")
    assert readers(repo, "GEMINI.md") == {"gemini", "copilot"}


@pytest.mark.parametrize(
    ("claude_md", "is_loaded"),
    [
        ("Mine", False),
        ("\ufeff@AGENTS.md\r\n", True),
        ("See @docs/more.md for the rest.", True),
        ("Never write `see @AGENTS.md here`, nor a@AGENTS.md", False),
        ("```\n@AGENTS.md\n```\n<!--\n@AGENTS.md\n-->", False),
    ],
)
def test_claude_loads_agents_md_beside_claude_md_only_by_an_import(repo, claude_md, is_loaded):
    export(repo)
    repo.write("CLAUDE.md", claude_md)
    repo.write("docs/more.md", "@../AGENTS.md @more.md")
    assert ("claude" in readers(repo)) == is_loaded


def test_a_rule_is_loaded_at_the_start_unless_it_names_paths(repo):
    name = ".claude/rules/team/lessons.md"
    export(repo, to=name)
    assert readers(repo, name) == {"claude", "copilot"}
    repo.write(name, "---\npaths: [src/**]\n---\n" + (repo.root / name).read_text())
    assert readers(repo, name) == set()


def test_a_lesson_whose_text_has_changed_puts_its_file_behind(repo):
    export(repo)
    export(repo, "--general", to="docs/my lessons.md")
    assert behind(repo) == []
    repo.learnings.write(GENERAL, TIED | {"insight": "Retry a charge with the same"})
    assert behind(repo) == ["proposals-tui export --to AGENTS.md"]
    repo.learnings.write(TIED)
    assert behind(repo)[1:] == ["proposals-tui export --general --to 'docs/my lessons.md'"]


def test_the_watched_files_include_imports_and_files_that_do_not_exist_yet(repo):
    repo.write("CLAUDE.md", "@docs/lessons.md")
    watched = {os.path.relpath(path) for path in exported.files_to_watch(str(repo.root))}
    assert {"CLAUDE.md", "docs/lessons.md", "AGENTS.md", ".gemini/settings.json", ".claude/rules"} <= watched


def test_a_lesson_is_not_warned_about_for_its_own_export(repo, agents_md):
    def is_warned():
        return "in-instructions" in repo.run("audit", "--json", code=None).out

    export(repo)
    assert not is_warned()
    agents_md.write_text(agents_md.read_text() + f"\n{GENERAL['insight']}\n")
    assert is_warned()


def test_a_block_without_a_shield_passes_the_check_and_is_replaced_even_after_a_formatter(repo, agents_md):
    repo.learnings.write(learning("a", insight="Do *not* edit __init__.py, see https://a.test/b"))
    markdown = repo.run("export").out
    earlier = f"{BEGIN.decode()} checksum=0 (written by `export`) -->\n{markdown}{END.decode()}\n"
    formatted = earlier.replace("*not*", "_not_").replace("__init__", "**init**")
    for text, code in ((earlier, 0), (formatted, 1)):
        agents_md.write_text(text)
        assert "by hand" not in export(repo, "--check", code=code)
        export(repo)
        above, _, below = agents_md.read_text().partition(markdown)
        assert "prettier-ignore-start" in above and "markdownlint-disable" in above
        assert "prettier-ignore-end" in below and "markdownlint-restore" in below
    agents_md.write_text(agents_md.read_text().replace("*not*", "not"))
    assert "by hand" in export(repo, code=1)


def test_a_new_rule_for_cursor_gets_front_matter_and_an_old_one_keeps_its_own(repo):
    repo.write("old.mdc", "Mine\n")
    for name in ("new.mdc", "old.mdc"):
        export(repo, to=name)
    assert "\nalwaysApply: true\n---\n\n<!--" in (repo.root / "new.mdc").read_text()
    assert (repo.root / "old.mdc").read_text().startswith("Mine\n\n<!--")
