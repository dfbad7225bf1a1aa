"""What the viewer shows for a citation. All of its text is as untrusted as a record's."""

import os
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import MentionKind
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.store.disk.door import real_path
from proposals_tui.store.git.commits import Commit, changes_since, diff_of, last_source, read_commit
from proposals_tui.store.git.git import git
from proposals_tui.store.git.ignored import ignored_among
from proposals_tui.store.git.removals import Checkout
from proposals_tui.store.git.source_files import Source, read_source

_MOST_CANDIDATES = 200
_UNCHANGED = "Unchanged since the lesson was written."
_RULES_LAST = "A rule file. It is not updated when a learning in it changes."


class View(NamedTuple):
    title: str
    text: str
    line: int | None = None  # of `text`, from 1
    end: int | None = None
    file_name: str = ""  # for choosing a highlighter; empty where the text is prose
    note: str = ""
    file: Path | None = None  # for an editor, if there is one to open


def view(root: Path, checkout: Checkout | None, cite: Cite, written_at: float | None) -> View:
    """Returns what the viewer shows for a cited file or commit.

    `written_at` is the record's date, for the note on whether the file has changed since.
    """
    if cite.kind is MentionKind.COMMIT:
        return _commit(root, checkout, cite)
    if cite.path is None:
        text = "\n".join(cite.candidates[:_MOST_CANDIDATES])
        more = len(cite.candidates) - _MOST_CANDIDATES
        if more > 0:
            text += f"\n… and {more:,} more"
        return View(
            cite.text, text, note=f"It could mean any of these {counted(len(cite.candidates), 'file')}."
        )
    path = cite.last_path or cite.path
    real = real_path(root, path)  # the file, or the rules, may have changed since it was looked up
    if not real or ignored_among(root, [real], ask_git=bool(checkout)):
        return View(cite.path, f"{cite.path} is not shown: it is ignored, or leads out of the project.")
    if cite.state is CiteState.GONE:
        return _gone(root, cite, path)
    source = read_source(root / real)
    notes = []
    if cite.was:
        notes.append(f"Moved here from {cite.was}.")
    if cite.lacks:
        notes.append(f"It no longer has {cite.lacks}.")
    notes.append(_change_note(root, real, written_at, ask_git=bool(checkout)))
    shown_source = _of_source(cite, cite.path, source, notes)
    if os.path.isfile(root / real):
        return shown_source._replace(file=root / real)
    return shown_source


def rule_view(root: Path, checkout: Checkout | None, path: str) -> View:
    """Returns what the viewer shows for a rule file, even if git ignores it.

    Many projects ignore `.claude/`. Only behind a symlink, where it could be any file, does that count.
    """
    cite = Cite(path, MentionKind.FILE, CiteState.FOUND, path)
    if real_path(root, path) != path:
        return view(root, checkout, cite, None)._replace(note=_RULES_LAST)
    return _of_source(cite, path, read_source(root / path), [_RULES_LAST])._replace(file=root / path)


def _of_source(cite: Cite, path: str, source: Source, notes: list[str]) -> View:
    """Returns the view of a file's text at the cited lines, with these notes."""
    title = path
    if cite.line and cite.end:
        title = f"{path}:{cite.line}-{cite.end}"
    elif cite.line:
        title = f"{path}:{cite.line}"
    if source.obstacle or not source.lines:
        return View(title, f"{path} {source.obstacle or 'is empty'}.", note=" ".join(notes).strip())
    length = len(source.lines)
    if cite.line and cite.line > length:
        notes = [f"It has only {counted(length, 'line')}.", *notes]
    line, end = cite.line, cite.end
    if line:
        line = min(line, length)
    if end:
        end = min(end, length)
    return View(title, "\n".join(source.lines), line, end, os.path.basename(path), " ".join(notes).strip())


def _gone(root: Path, cite: Cite, path: str) -> View:
    """Returns the view of a deleted file: when it was removed, and its last text if git has that."""
    if cite.commit is None:
        sentence = f"{path} was deleted, and that is not committed yet."
    else:
        commit = read_commit(root, cite.commit)
        name = _named(commit) if commit else cite.commit[:7]
        sentence = f"{path} was removed by {name}."
    if cite.last_path:
        sentence = f"{cite.path} was moved. {sentence}"
    source = last_source(root, path, cite.commit)
    if not source.lines:
        return View(path, sentence)
    return _of_source(cite, path, source, [sentence, "This is its last text."])


def _commit(root: Path, checkout: Checkout | None, cite: Cite) -> View:
    """Returns the view of a cited commit: its author, message and diff."""
    commit = read_commit(root, cite.commit) if cite.commit else None
    if not checkout or not commit:
        return View(cite.text, f"git can't read the commit {cite.text}.")
    diff, notes = diff_of(root, checkout, commit)
    text = f"commit {commit.hash}\n{commit.author}, {day(commit.time)}\n\n{commit.message}\n\n{diff}"
    title = f"{commit.hash[:7]} {commit.subject}"
    return View(title, text.rstrip("\n"), file_name="commit.diff", note=" ".join(notes))


def _named(commit: Commit) -> str:
    """Returns a commit's short hash, subject and date, for use in a sentence."""
    return f"{commit.hash[:7]} “{shortened(commit.subject)}” on {day(commit.time)}"


def _change_note(root: Path, path: str, written_at: float | None, *, ask_git: bool) -> str:
    """Returns a sentence on whether the file has changed since the lesson, or "" if it is not on disk."""
    try:
        saved_at = os.stat(root / path).st_mtime
    except OSError:
        return ""
    status = None
    if ask_git:
        status = git(root, "status", "--porcelain", "--untracked-files=all", "--", path)
    if written_at is None:
        note = "The lesson has no date to compare with."
        if status:
            note += " It has uncommitted changes."
        return note
    is_newer = saved_at > written_at
    if status is None or status.startswith((b"??", b"A")):  # no commit has it, so only its date can tell
        if is_newer:
            return "Saved since the lesson was written."
        return _UNCHANGED
    commits = changes_since(root, path, written_at)
    if commits is None:
        return "The history here is too short, or was rewritten, to tell whether it has changed since."
    uncommitted = bool(status) and is_newer
    if not commits:
        if uncommitted:
            return "Changed since the lesson was written, and not committed yet."
        return _UNCHANGED
    note = f"Changed by {counted(len(commits), 'commit')} since the lesson was written"
    last = read_commit(root, commits[0])
    if last:
        note += f", last by {_named(last)}"
    if uncommitted:
        return f"{note}. It has uncommitted changes too."
    return f"{note}."
