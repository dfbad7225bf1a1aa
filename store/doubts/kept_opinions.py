"""The file of the opinions that agents have given, each under a hash of what was judged."""

from collections.abc import Container
from contextlib import suppress
from typing import Any, NamedTuple

from proposals_tui.model.advice.opinion import Judgement, Opinion, Quote
from proposals_tui.model.records.jsonline import Record
from proposals_tui.store.disk.private_file import PrivateFile, signature_of
from proposals_tui.store.disk.store_folder import StoreFolder
from proposals_tui.store.errors import explained


class Kept(NamedTuple):
    basis: str  # the hash of what was judged
    opinion: Opinion


class KeptOpinions:
    """Reads and writes review/opinions.json."""

    def __init__(self, folder: StoreFolder) -> None:
        self._file = PrivateFile(folder, "opinions.json")
        self._signature: list[int] = []
        self._kept: dict[str, Kept] = {}

    def read(self) -> dict[str, Kept]:
        """Returns the opinions by the id of their record. A damaged entry is left out."""
        signature = signature_of(self._file.path)
        if signature != self._signature:
            self._signature = signature
            self._kept = _parsed(self._file.read())
        return self._kept

    def keep(self, new: dict[str, Kept], ids: Container[str]) -> None:
        """Adds these opinions, and drops those whose record is not among `ids`."""

        def change(content: Record) -> Record | None:
            old = _parsed(content)
            kept = {id_: entry for id_, entry in (old | new).items() if id_ in ids}
            if kept == old:
                return None
            return {"opinions": [_entry_of(*one) for one in kept.values()]}

        if new or self.read():
            with explained(f"keep the opinions in {self._file.path}"):
                self._file.update(change)


def _entry_of(basis: str, opinion: Opinion) -> Record:
    quote = opinion.quote._asdict() if opinion.quote else None
    return opinion._asdict() | {"quote": quote, "basis": basis}


def _parsed(content: Record) -> dict[str, Kept]:
    entries = content.get("opinions")
    triggers = content.get("triggers")  # release 1.3 stored the globs and cues apart, by id
    if not isinstance(entries, list):
        return {}
    if not isinstance(triggers, dict):
        triggers = {}
    kept = {}
    for entry in entries:
        with suppress(TypeError, ValueError, AttributeError, KeyError, OverflowError):
            basis = entry.pop("basis")
            opinion = _opinion_from(entry | triggers.get(entry["id"], {}))
            kept[opinion.id] = Kept(basis, opinion)
    return kept


def _opinion_from(entry: dict[str, Any]) -> Opinion:
    """Returns the opinion of an entry. Raises TypeError, ValueError or KeyError if that is damaged."""
    opinion = Opinion(**entry)._replace(verdict=Judgement(entry["verdict"]), quote=None)
    texts = [opinion.id, opinion.reason, opinion.agent, opinion.other or "", opinion.lead or ""]
    texts += opinion.paths + (opinion.cues or []) + opinion.guards
    if entry["quote"]:
        quote = Quote(**entry["quote"])
        opinion = opinion._replace(quote=quote._replace(line=int(quote.line)))
        texts += [quote.path, quote.text]
    if not all(isinstance(text, str) for text in texts):
        raise TypeError("a text is not a string")
    return opinion
