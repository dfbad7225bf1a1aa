"""Keeps the person's own words behind each lesson from past prompts, in the private folder."""

from collections.abc import Container, Mapping
from typing import Any

from proposals_tui.store.disk.private_file import PrivateFile, signature_of
from proposals_tui.store.disk.store_folder import StoreFolder


class KeptQuotes:
    def __init__(self, folder: StoreFolder) -> None:
        self._file = PrivateFile(folder, "quotes.json")
        self._signature: list[int] = []
        self._content: dict[str, Any] = {}

    def of(self, record_id: str) -> list[str]:
        """Returns what the person typed that led to this record. The file is read only if it has changed."""
        signature = signature_of(self._file.path)
        if signature != self._signature:
            self._signature = signature
            self._content = self._file.read()
        quotes = _by_id(self._content).get(record_id)
        if not isinstance(quotes, list):
            return []
        return [quote for quote in quotes if isinstance(quote, str)]

    def keep(self, new: Mapping[str, list[str]], known_ids: Container[str]) -> None:
        """Adds the quotes of new records, and forgets those of records that are no longer known."""

        def change(content: dict[str, Any]) -> dict[str, Any]:
            standing = {id_: quotes for id_, quotes in _by_id(content).items() if id_ in known_ids}
            return {"quotes": standing | dict(new)}

        self._file.update(change)


def _by_id(content: dict[str, Any]) -> dict[str, Any]:
    quotes = content.get("quotes")
    if isinstance(quotes, dict):
        return quotes
    return {}
