"""Which lessons are in doubt. Each answer is kept until a quick look shows that it may have changed."""

from __future__ import annotations

import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.private_file import PrivateFile
from proposals_tui.store.doubts.probes import Probes
from proposals_tui.store.hook.cache import PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping
    from typing import Any, TypeVar

    from proposals_tui.store.hook.cache import Answer, Cache

    T = TypeVar("T")

_SECONDS_OF_A_FAIR_TRY = 1
_SECONDS_OF_REST = 600  # after a fair try that got nowhere, so that not every event waits for git


class Doubts:
    """The doubts about one store's lessons. What is not found out by the deadline counts as no doubt."""

    def __init__(self, cache: Cache, deadline: float) -> None:
        self._cache = cache
        self._folder = cache.folder
        self._deadline = deadline

    def in_citations(self, name: str, checkout: str, keys: Collection[str]) -> dict[str, str]:
        """Returns the reason for each line, by its hash, that cites a file or a name which has gone.

        The answer under `name` has `lines`, each with its probes and any doubt, and the probes' `states`.
        """
        kept = self._cache.kept(name)
        current = self._still_current(kept, checkout, keys)
        is_resting = time.time() < kept.get("rests_until", 0) and self._deadline < float("inf")
        if not (is_resting or all(key in current for key in keys)):
            patience = self._deadline - time.time()
            revised = self._cache.revised(
                name, lambda latest: self._completed(latest, checkout, keys), patience
            )
            current = revised["lines"] if revised else current
        return self._undismissed({key: current[key][1] for key in keys if key in current and current[key][1]})

    def _still_current(self, kept: Answer, checkout: str, keys: Collection[str]) -> dict[str, Any]:
        """Returns the kept lines, without those that share a changed probe with one of these."""
        if kept.get("checkout") != checkout:
            return {}
        lines: dict[str, Any] = kept["lines"]
        wanted = [lines[key] for key in keys if key in lines]
        disk = Probes(checkout)
        probes = {probe for its_probes, _ in wanted for probe in its_probes}
        changed = {probe for probe in probes if disk.state(probe) != kept["states"][probe]}
        if changed:
            lines = {key: line for key, line in lines.items() if changed.isdisjoint(line[0])}
        # What was dismissed is the warning as it reads now, and its words may have changed.
        if any(doubt for _, doubt in wanted) and kept["dismissed"] != self._dismissed():
            lines = {key: line for key, line in lines.items() if not line[1]}
        return lines

    def _completed(self, kept: Answer, checkout: str, keys: Collection[str]) -> Answer:
        from proposals_tui.store.hook.digest import learnings_by_hash

        current = self._still_current(kept, checkout, keys)
        if all(key in current for key in keys):
            return kept  # another hook has just done the work
        from proposals_tui.store.doubts.finding import in_citations

        stored = learnings_by_hash(self._folder)
        lines = {key: line for key, line in current.items() if key in stored}
        lacking = {stored[key]: key for key in keys if key in stored and key not in lines}
        began = time.time()
        found = self._in_time(lambda: in_citations(checkout, list(lacking)))
        disk = Probes(checkout)
        states = {probe: kept["states"][probe] for probes, _ in lines.values() for probe in probes}
        for line, doubt, probes in found:
            lines[lacking[line]] = [probes, doubt]
            states = {probe: disk.state(probe) for probe in probes if probe not in states} | states
        answer = {"checkout": checkout, "lines": lines, "states": states, "dismissed": kept.get("dismissed")}
        if any(doubt for _, doubt, _ in found):
            answer["dismissed"] = self._dismissed()
        if lacking and not found and time.time() > began + _SECONDS_OF_A_FAIR_TRY:
            answer["rests_until"] = time.time() + _SECONDS_OF_REST
        return answer

    def in_opinions(self, ids: Collection[str], store: Callable[[], object]) -> dict[str, str]:
        """Returns the reason for each id that an opinion doubts. `store` gives the store's state."""
        file = PrivateFile(self._folder, "opinions.json")
        if not os.path.exists(file.path):
            return {}
        suspects = self._cache.answer("verdicts", None, lambda: [file.path], lambda _: self._suspects())[
            "others"
        ]
        if suspects.keys().isdisjoint(ids):
            return {}

        def sources() -> list[str]:
            named = [os.path.join(self._folder.root, other) for other in suspects.values() if other]
            return [file.path, self._folder.watched(layout.QUEUE), *named]

        def work(_: Answer) -> Answer:
            from proposals_tui.store.doubts.finding import in_opinions

            found = self._in_time(lambda: [in_opinions(self._folder, suspects)])
            return {"doubts": found[0] if found else {}, PARTIAL: not found}

        doubts = self._cache.answer("opinions", [store(), self._dismissed()], sources, work)["doubts"]
        return self._undismissed({id_: doubt for id_, doubt in doubts.items() if id_ in ids})

    def _suspects(self) -> Answer:
        """Returns the id of each record that an opinion has doubted, with what else the opinion names."""
        from proposals_tui.model.advice.doubts import BY_VERDICT
        from proposals_tui.store.doubts.kept_opinions import KeptOpinions

        opinions = [kept.opinion for kept in KeptOpinions(self._folder).read().values()]
        return {"others": {one.id: one.other for one in opinions if one.verdict in BY_VERDICT}}

    def _undismissed(self, doubts: Mapping[str, Any]) -> dict[str, str]:
        dismissed = set(self._dismissed() if doubts else ())
        return {key: reason for key, (reason, marks) in doubts.items() if dismissed.isdisjoint(marks)}

    def _dismissed(self) -> list[str]:
        """Returns the fingerprints of the warnings that the person has dismissed."""
        journal = self._folder.watched(layout.JOURNAL)

        def work(_: Answer) -> Answer:
            if not os.path.exists(journal):
                return {"fingerprints": []}
            from proposals_tui.store.commit.journal import Journal

            found = self._in_time(lambda: [Journal(self._folder).dismissed()])
            return {"fingerprints": sorted(*found) if found else [], PARTIAL: not found}

        fingerprints: list[str] = self._cache.answer("dismissed", None, lambda: [journal], work)[
            "fingerprints"
        ]
        return fingerprints

    def _in_time(self, work: Callable[[], Iterable[T]]) -> list[T]:
        """Returns what the work yields before the deadline. Git may be slow, and the lessons must arrive."""
        if self._deadline == float("inf"):
            return list(work())
        import threading

        found: list[T] = []
        if time.time() < self._deadline:
            thread = threading.Thread(target=lambda: found.extend(work()), daemon=True)
            thread.start()
            thread.join(self._deadline - time.time())
        return list(found)
