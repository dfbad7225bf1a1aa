"""What the viewer shows for a citation. All of its text is as untrusted as a record's."""

import os
from pathlib import Path
from typing import NamedTuple

from proposals_tui.model.advice.cited.citations import Cite, CiteState
from proposals_tui.model.advice.cited.mentions import MentionKind
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.store.repository.commits import Commit, changes_since, diff_of, last_source, read_commit
from proposals_tui.store.repository.git import git
from proposals_tui.store.repository.ignored import ignored_among
from proposals_tui.store.repository.removals import Checkout
from proposals_tui.store.repository.source_files import Source, read_source, real_path

_MOST_CANDIDATES = 200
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
    if cite.kind is MentionKind.COMMIT:
        return _commit(root, checkout, cite)
    if cite.path is None:
        shown, more = cite.candidates[:_MOST_CANDIDATES], len(cite.candidates) - _MOST_CANDIDATES
        text = "\n".join([*shown, *([f"… and {more:,} more"] if more > 0 else [])])
        return View(cite.text, text, note=f"{counted(len(cite.candidates), 'file')} end this way.")
    path = cite.last_path or cite.path
    real = real_path(root, path)  # the file, or the rules, may have changed since it was looked up
    if not real or ignored_among(root, [real], ask_git=bool(checkout)):
        return View(cite.path, f"{cite.path} is not shown: it is ignored, or leads out of the project.")
    if cite.state is CiteState.GONE:
        return _gone(root, cite, path)
    source = read_source(root / real)
    notes = [f"Moved here from {cite.was}."] if cite.was else []
    notes += [f"It no longer has {cite.lacks}."] if cite.lacks else []
    notes.append(_change_note(root, real, written_at, ask_git=bool(checkout)))
    shown_source = _of_source(cite, cite.path, source, notes)
    return shown_source._replace(file=root / real if os.path.isfile(root / real) else None)


def rule_view(root: Path, checkout: Checkout | None, path: str) -> View:
    """Many projects ignore `.claude/`. Only behind a symlink, where it could be any file, does that count."""
    cite = Cite(path, MentionKind.FILE, CiteState.FOUND, path)
    if real_path(root, path) != path:
        return view(root, checkout, cite, None)._replace(note=_RULES_LAST)
    return _of_source(cite, path, read_source(root / path), [_RULES_LAST])._replace(file=root / path)


def _of_source(cite: Cite, path: str, source: Source, notes: list[str]) -> View:
    title = f"{path}:{cite.line}" + (f"-{cite.end}" if cite.end else "") if cite.line else path
    if source.obstacle or not source.lines:
        return View(title, f"{path} {source.obstacle or 'is empty'}.", note=" ".join(notes).strip())
    length = len(source.lines)
    if cite.line and cite.line > length:
        notes = [f"It has only {counted(length, 'line')}.", *notes]
    line, end = cite.line and min(cite.line, length), cite.end and min(cite.end, length)
    return View(title, "\n".join(source.lines), line, end, os.path.basename(path), " ".join(notes).strip())


def _gone(root: Path, cite: Cite, path: str) -> View:
    if cite.commit is None:
        sentence = f"{path} was deleted, and that is not committed yet."
    else:
        commit = read_commit(root, cite.commit)
        sentence = f"{path} was removed by {_named(commit) if commit else cite.commit[:7]}."
    if cite.last_path:
        sentence = f"{cite.path} was moved. {sentence}"
    source = last_source(root, path, cite.commit)
    if not source.lines:
        return View(path, sentence)
    return _of_source(cite, path, source, [sentence, "This is its last text."])


def _commit(root: Path, checkout: Checkout | None, cite: Cite) -> View:
    commit = read_commit(root, cite.commit) if cite.commit else None
    if not checkout or not commit:
        return View(cite.text, f"git can't read the commit {cite.text}.")
    diff, notes = diff_of(root, checkout, commit)
    text = f"commit {commit.hash}\n{commit.author}, {day(commit.time)}\n\n{commit.message}\n\n{diff}"
    title = f"{commit.hash[:7]} {commit.subject}"
    return View(title, text.rstrip("\n"), file_name="commit.diff", note=" ".join(notes))


def _named(commit: Commit) -> str:
    return f"{commit.hash[:7]} “{shortened(commit.subject)}” on {day(commit.time)}"


def _change_note(root: Path, path: str, written_at: float | None, *, ask_git: bool) -> str:
    """Empty where it can't be told."""
    try:
        saved_at = os.stat(root / path).st_mtime
    except OSError:
        return ""
    status = git(root, "status", "--porcelain", "--untracked-files=all", "--", path) if ask_git else None
    if written_at is None:
        return "The lesson has no date to compare with." + (" It has uncommitted changes." if status else "")
    unchanged, is_newer = "Unchanged since the lesson was written.", saved_at > written_at
    if status is None or status.startswith((b"??", b"A")):  # no commit has it, so only its date can tell
        return "Saved since the lesson was written." if is_newer else unchanged
    if (commits := changes_since(root, path, written_at)) is None:
        return "The history here is too short, or was rewritten, to tell whether it has changed since."
    uncommitted = bool(status) and is_newer
    if not commits:
        return "Changed since the lesson was written, and not committed yet." if uncommitted else unchanged
    last = read_commit(root, commits[0])
    return (
        f"Changed by {counted(len(commits), 'commit')} since the lesson was written"
        + (f", last by {_named(last)}." if last else ".")
        + (" It has uncommitted changes too." if uncommitted else "")
    )
