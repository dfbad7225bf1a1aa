"""The opinions that agents have given, each under a hash of what was judged."""

from collections.abc import Container, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from proposals_tui.model.advice.opinion import Judgement, Opinion, Quote
from proposals_tui.model.records.jsonline import Record
from proposals_tui.store.disk.private_file import PrivateFile, signature_of
from proposals_tui.store.errors import explained

Kept = dict[str, tuple[str, Opinion]]  # by the record's id


class KeptOpinions:
    def __init__(self, root: Path) -> None:
        self._file = PrivateFile(root, "opinions.json")
        self._signature: list[int] = []
        self._kept: Kept = {}

    def read(self) -> Kept:
        """The same object until the file changes. A damaged entry is left out."""
        if (signature := signature_of(self._file.path)) != self._signature:
            self._signature, self._kept = signature, _parsed(self._file.read())
        return self._kept

    def keep(self, new: Kept, ids: Container[str]) -> None:
        """Add these, and drop those whose record is not among `ids`."""

        def change(content: Record) -> Record | None:
            old = _parsed(content)
            kept = {id_: entry for id_, entry in (old | new).items() if id_ in ids}
            entries = [one._asdict() | one.to_json() | {"basis": basis} for basis, one in kept.values()]
            return None if kept == old else {"opinions": entries}

        if new or self.read():
            with explained(f"keep the opinions in {self._file.path}"):
                self._file.update(change)


def _parsed(content: Mapping[str, Any]) -> Kept:
    kept, entries = {}, content.get("opinions")
    for entry in entries if isinstance(entries, list) else ():
        with suppress(TypeError, ValueError, AttributeError, KeyError):
            basis, quote = entry.pop("basis"), entry["quote"] and Quote(**entry["quote"])
            one = Opinion(**entry | {"verdict": Judgement(entry["verdict"]), "quote": quote})
            texts = [one.id, one.reason, one.agent, one.other or "", one.lead or "", *one.paths]
            texts += [quote.path, quote.text] if quote else []
            if all(isinstance(text, str) for text in texts) and (not quote or isinstance(quote.line, int)):
                kept[one.id] = basis, one
    return kept
