"""Which lessons are in doubt. Each answer is kept until a quick look shows that it may have changed."""

from __future__ import annotations

import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.private_file import PrivateFile, signature_of
from proposals_tui.store.doubts.probes import Probes, files_behind
from proposals_tui.store.git.checkouts import history_files
from proposals_tui.store.hook.briefing import checksum
from proposals_tui.store.hook.cache import PARTIAL

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Collection, Iterable, Mapping
    from typing import Any, TypeVar

    from proposals_tui.model.records.line import Line
    from proposals_tui.store.hook.cache import Answer, Cache

    T = TypeVar("T")

_SECONDS_OF_A_FAIR_TRY = 1
_SECONDS_OF_REST = 600  # after a fair try that got nowhere, so that not every event waits for git


def _citing_text_of(line: Line) -> str:
    return checksum(repr([line.id, line.subject, line.insight, line.evidence, line.triggers]))


def _looked_at(checkout: str, files: Iterable[str]) -> str:
    return checksum(repr([signature_of(f"{checkout}/{file}") for file in files]))


class Doubts:
    """The doubts about one store's lessons. What is not found out by the deadline counts as no doubt."""

    def __init__(self, cache: Cache, deadline: float) -> None:
        self._cache = cache
        self._folder = cache.folder
        self._deadline = deadline

    def in_all_citations(
        self, name: str, checkout: str, keys: Collection[str], store: str
    ) -> tuple[dict[str, str], int]:
        """Does as `in_citations` for a whole store, and counts the lessons tied only to missing files."""
        file = PrivateFile(self._folder, f"hook-{name}.json").path
        history = [checkout, *map(signature_of, history_files(checkout))]
        ours = [store, len(keys), signature_of(self._folder.watched(layout.JOURNAL))]
        kept = self._cache.kept(f"{name}-all")
        seen = _looked_at(checkout, kept.get("files", ()))
        is_same_code = kept.get("code") == [*history, seen]
        if not (is_same_code and kept["ours"] == [*ours, signature_of(file)]):
            lines = self._lines(name, checkout, keys, probed=() if is_same_code else keys)
            known = {key: lines[key] for key in keys if key in lines}
            files = files_behind(probe for line in known.values() for probe in line[0])
            untied = {key: ["", [line[3]]] for key, line in known.items() if line[3]}
            kept = {
                "files": files,
                "code": [*history, seen if files == kept.get("files") else _looked_at(checkout, files)],
                "ours": [*ours, signature_of(file)],
                "reasons": self._reasons(lines, keys),
                "untied": len(self._undismissed(untied)),
            }
            if len(known) == len(keys):
                self._cache.revised(f"{name}-all", lambda _: kept, patience=0)
        return dict(kept["reasons"]), kept["untied"]

    def in_citations(self, name: str, checkout: str, keys: Collection[str]) -> dict[str, str]:
        """Returns the reason for each line, by its hash, that cites a file or a name which has gone."""
        return self._reasons(self._lines(name, checkout, keys, probed=keys), keys)

    def _reasons(self, lines: Mapping[str, Any], keys: Collection[str]) -> dict[str, str]:
        return self._undismissed({key: lines[key][1] for key in keys if key in lines and lines[key][1]})

    def _lines(self, name: str, checkout: str, keys: Collection[str], probed: Collection[str]) -> Answer:
        """Returns for each line its probes, any doubt, a checksum of its citing text, and `Found.untied`."""
        kept = self._cache.kept(name)
        current = self._still_current(kept, checkout, keys, probed)
        is_resting = time.time() < kept.get("rests_until", 0) and self._deadline < float("inf")
        if is_resting or all(key in current for key in keys):
            return current

        def work(latest: Answer) -> Answer:
            still = current if latest == kept else self._still_current(latest, checkout, keys, probed)
            return self._completed(latest, still, checkout, keys)

        lines: Answer = self._cache.revised(name, work, self._deadline - time.time()).get("lines", current)
        return lines

    def _still_current(
        self, kept: Answer, checkout: str, keys: Collection[str], probed: Collection[str]
    ) -> Answer:
        """Returns the kept lines, without those that share a changed probe with one of the `probed`."""
        if kept.get("checkout") != checkout:
            return {}
        lines: Answer = kept["lines"]
        disk = Probes(checkout)
        probes = {probe for key in probed if key in lines for probe in lines[key][0]}
        changed = {probe for probe in probes if disk.state(probe) != kept["states"][probe]}
        if changed:
            lines = {key: line for key, line in lines.items() if changed.isdisjoint(line[0])}
        # What was dismissed is the warning as it reads now, and its words may have changed.
        if any(lines[key][1] for key in keys if key in lines) and kept["dismissed"] != self._dismissed():
            lines = {key: line for key, line in lines.items() if not line[1]}
        return lines

    def _completed(self, kept: Answer, current: Answer, checkout: str, keys: Collection[str]) -> Answer:
        """Returns an answer with the `current` lines, the lacking ones, and the state of each probe."""
        from proposals_tui.store.hook.digest import learnings_by_hash

        stored = learnings_by_hash(self._folder)
        lines = {key: line for key, line in current.items() if key in stored}
        # A confirmation or a renewal rewrites a line, and leaves what it cites.
        sound = {line[2]: line for line in current.values() if not line[1]}
        disk = Probes(checkout)
        lacking = {}
        for key in set(keys).intersection(stored).difference(lines):
            same = sound.get(_citing_text_of(stored[key]))
            if same and all(disk.state(probe) == kept["states"][probe] for probe in same[0]):
                lines[key] = same
            else:
                lacking[stored[key]] = key
        states = {probe: kept["states"][probe] for line in lines.values() for probe in line[0]}
        answer = {"checkout": checkout, "lines": lines, "states": states, "dismissed": kept.get("dismissed")}
        if not lacking:
            return answer
        from proposals_tui.store.doubts.finding import in_citations

        began = time.time()
        found = self._in_time(lambda: in_citations(checkout, list(lacking)))
        for line, doubt, untied, probes in found:
            lines[lacking[line]] = [probes, doubt, _citing_text_of(line), untied]
            states.update((probe, disk.state(probe)) for probe in probes if probe not in states)
        if any(one.doubt for one in found):
            answer["dismissed"] = self._dismissed()
        if not found and time.time() > began + _SECONDS_OF_A_FAIR_TRY:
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
