"""Answers that take the hook too long to work out, each kept until one of its source files changes."""

from __future__ import annotations

from proposals_tui.store.disk.private_file import PrivateFile, Turn, signature_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    Sources = Callable[[], list[str]]
    Work = Callable[[Any], Any]

_PATIENCE_SECONDS = 4  # the agents end a hook after 5


class Cache:
    """The hook's cache, which is a private file for each answer."""

    def __init__(self, root: str) -> None:
        self._root = root
        self._program = signature_of(__file__)  # an upgrade writes every file again

    def answer(self, name: str, question: object, sources: Sources, work: Work) -> Any:
        """Returns the answer that is kept under this name, or else works it out and keeps it.

        It holds while `question` is the same and the files that `sources` lists are unchanged. `work` is
        given the earlier answer, or None, so that it can reuse parts of it.
        """
        file = self._file(name)
        as_read = signature_of(file.path)
        kept = self._read(name)
        if self._holds(kept, question):
            return kept["answer"]
        fresh = None
        try:
            file.make_folder()
            # Of the hooks that need it together, one works and the others wait for its answer.
            with Turn(f"{file.path}.turn", _PATIENCE_SECONDS, create=True):
                if signature_of(file.path) != as_read:
                    kept = self._read(name)
                if self._holds(kept, question):
                    return kept["answer"]
                fresh = self._worked_out(kept, question, sources, work)
                file.write(fresh)
        except OSError:  # a project that can't be written to still gets its lessons
            fresh = fresh or self._worked_out(kept, question, sources, work)
        return fresh["answer"]

    def _file(self, name: str) -> PrivateFile:
        return PrivateFile(self._root, f"hook-{name}.json", is_cache=True)

    def _read(self, name: str) -> dict[str, Any]:
        kept = self._file(name).read()
        if kept.get("program") != self._program:
            return {}
        return kept

    def _holds(self, kept: dict[str, Any], question: object) -> bool:
        if not kept or kept["question"] != question:
            return False
        return all(signature_of(path) == signature for path, signature in kept["sources"].items())

    def _worked_out(
        self, kept: dict[str, Any], question: object, sources: Sources, work: Work
    ) -> dict[str, Any]:
        # Signatures come first, so that a change during the work shows the next time.
        signatures = {path: signature_of(path) for path in sources()}
        answer = work(kept.get("answer"))
        return {"program": self._program, "question": question, "sources": signatures, "answer": answer}


class CacheInMemory(Cache):
    """Starts from the hook's files and never writes them, for the commands and the screen."""

    def __init__(self, root: str) -> None:
        super().__init__(root)
        self._answers: dict[str, dict[str, Any]] = {}

    def answer(self, name: str, question: object, sources: Sources, work: Work) -> Any:
        kept = self._answers.get(name) or self._read(name)
        if not self._holds(kept, question):
            kept = self._worked_out(kept, question, sources, work)
        self._answers[name] = kept
        return kept["answer"]
