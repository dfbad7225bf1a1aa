"""Finds the texts that hold one sentence in two forms, however little else they share."""

from collections.abc import Callable, Iterable
from itertools import islice
from typing import Generic, TypeVar

from proposals_tui.model.advice.wording.clauses import Sentence

Owner = TypeVar("Owner")
Forms = tuple[tuple[int, int], ...]

# Thousands of texts made from one template must not be held against each other.
_MOST_LOOKED_AT = 24
_MOST_FOUND = 8


def forms_of(sentences: Iterable[Sentence]) -> Forms:
    """Each sentence's outlines, with its exact wording."""
    return tuple({(outline, s.wording): None for s in sentences for outline in s.outlines})


class OutlineIndex(Generic[Owner]):
    def __init__(self) -> None:
        self.forms: dict[Owner, Forms] = {}
        self._owners: dict[int, dict[int, dict[Owner, None]]] = {}
        self._only_owner: dict[int, Owner] = {}  # as most outlines have, and it takes far less memory

    def add(self, owner: Owner, forms: Forms) -> None:
        self.remove(owner)
        self.forms[owner] = forms
        for outline, wording in forms:
            if outline not in self._owners and self._only_owner.setdefault(outline, owner) is owner:
                continue
            self._owners[outline] = self._wordings(outline)
            self._owners[outline].setdefault(wording, {})[owner] = None
            self._only_owner.pop(outline, None)

    def remove(self, owner: Owner) -> None:
        for outline, wording in self.forms.pop(owner, ()):
            self._only_owner.pop(outline, None)
            if wordings := self._owners.get(outline):
                del wordings[wording][owner]
                if not wordings[wording]:
                    del wordings[wording]
                if not wordings:
                    del self._owners[outline]

    def _wordings(self, outline: int) -> dict[int, dict[Owner, None]]:
        if outline not in self._only_owner:
            return self._owners.get(outline, {})
        owner = self._only_owner[outline]
        return {wording: {owner: None} for its, wording in self.forms[owner] if its == outline}

    def worded_otherwise(self, forms: Forms, wanted: Callable[[Owner], bool]) -> list[Owner]:
        found: dict[Owner, None] = {}
        for outline, own in forms:
            wordings = islice(self._wordings(outline).items(), _MOST_LOOKED_AT)
            if others := [owners for wording, owners in wordings if wording != own]:
                each = _MOST_FOUND // len(others) or 1
                few = (islice(filter(wanted, islice(owners, _MOST_LOOKED_AT)), each) for owners in others)
                found |= dict.fromkeys(islice((owner for owners in few for owner in owners), _MOST_FOUND))
        return list(found)
