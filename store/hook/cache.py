"""Answers that take the hook too long to work out, each kept until one of its source files changes."""

from __future__ import annotations

import os

from proposals_tui.store.disk.private_file import PrivateFile, Turn, signature_of
from proposals_tui.store.git.checkouts import git_folder_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from proposals_tui.store.disk.store_folder import StoreFolder

    Answer = dict[str, Any]
    Sources = Callable[[], list[str]]
    Work = Callable[[Answer], Answer]

PARTIAL = "is_partial"  # marks an answer that serves only the hooks that waited for it
# The agents end a hook after 5 seconds.
SECONDS_TO_WORK = 3
_SECONDS_TO_WAIT = 3.8


class Cache:
    """The hook's cache, which is a private file for each answer. The answers also stay in memory."""

    def __init__(self, folder: StoreFolder, *, may_write: bool = True) -> None:
        self.folder = folder
        self.may_write = may_write
        self._program = _signature_of_program()
        self._answers: dict[str, Answer] = {}

    def has(self, name: str) -> bool:
        """Says whether the hook has ever asked for this answer, whether or not it still holds."""
        return os.path.exists(self._file(name).path)

    def answer(self, name: str, question: object, sources: Sources, work: Work) -> Answer:
        """Returns the answer that is kept under this name, or else works it out and keeps it.

        It holds while `question` is the same and the files that `sources` lists are unchanged. `work` is
        given the earlier answer, which may be empty, so that it can reuse parts of it.
        """
        in_memory = self._answers.get(name, {})
        if _holds(in_memory, question) and not in_memory.get(PARTIAL):
            return in_memory
        file = self._file(name)
        as_read = signature_of(file.path)
        kept = self._read(file)
        if kept.get(PARTIAL) or not _holds(kept, question):
            earlier = in_memory or kept
            kept = self._renewed(
                file, as_read, question, lambda: self._worked_out(earlier, question, sources, work)
            )
        self._answers[name] = kept
        return kept

    def kept(self, name: str) -> Answer:
        """Returns an answer that the caller checks itself, and has `revised` if need be. It may be empty."""
        if name not in self._answers:
            self._answers[name] = self._read(self._file(name))
        return self._answers[name]

    def revised(self, name: str, work: Work, patience: float) -> Answer:
        """Keeps what `work` makes of the latest answer. Returns nothing if another hook takes too long."""
        file = self._file(name)
        fresh = {}
        try:
            if self.may_write:
                file.make_folder()
                with Turn(f"{file.path}.turn", min(patience, _SECONDS_TO_WAIT), create=True):
                    fresh = work(self._read(file)) | {"program": self._program}
                    file.write(fresh)
        except BlockingIOError:
            return fresh
        except OSError:
            pass  # a project that can't be written to still gets its answer
        self._answers[name] = fresh or work(self.kept(name))
        return self._answers[name]

    def _renewed(
        self, file: PrivateFile, as_read: list[int], question: object, work_out: Callable[[], Answer]
    ) -> Answer:
        """Returns a new answer. Of the hooks that need it together, one works and the others wait for it."""
        if not self.may_write:
            return work_out()
        fresh = {}
        try:
            file.make_folder()
            with Turn(f"{file.path}.turn", _SECONDS_TO_WAIT, create=True):
                if signature_of(file.path) != as_read:
                    theirs = self._read(file)
                    if _holds(theirs, question):
                        return theirs
                fresh = work_out()
                file.write(fresh)
        except OSError:
            pass  # a project that can't be written to still gets its lessons
        return fresh or work_out()

    def _file(self, name: str) -> PrivateFile:
        return PrivateFile(self.folder, f"hook-{name}.json", is_cache=True)

    def _read(self, file: PrivateFile) -> Answer:
        """Returns the answer in the file, or nothing if another installation wrote it."""
        kept = file.read()
        if kept.get("program") != self._program:
            return {}
        return kept

    def _worked_out(self, earlier: Answer, question: object, sources: Sources, work: Work) -> Answer:
        """Returns the result of `work`, with all that tells later whether it still holds."""
        # Signatures come first, so that a change during the work shows the next time.
        signatures = {path: signature_of(path) for path in sources()}
        return work(earlier) | {"program": self._program, "question": question, "sources": signatures}


def _signature_of_program() -> list[list[int]]:
    """An upgrade writes every file again. A pull into an editable install may change any, and git's index."""
    git_folder = git_folder_of(__file__.rsplit("/", 3)[0])
    return [signature_of(__file__), signature_of(f"{git_folder}/index") if git_folder else []]


def _holds(kept: Answer, question: object) -> bool:
    """Says whether a kept answer is to this question, and its sources are unchanged."""
    if not kept or kept["question"] != question:
        return False
    return all(signature_of(path) == signature for path, signature in kept["sources"].items())
