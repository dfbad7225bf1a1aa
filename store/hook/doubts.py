"""Which lessons are in doubt. Each answer is kept until a quick look shows that it may have changed."""

from __future__ import annotations

import json
import os
import time

from proposals_tui.model.files import layout
from proposals_tui.store.disk.private_file import APPENDIX, PrivateFile, signature_of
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
    # By a line's hash: the `states` of its probes, any `doubt`, `Found.untied`, and a checksum of its
    # `citing` text. In the cache each has a row of the appendix, so that an event parses only its own.
    Findings = dict[str, dict[str, Any]]

_SECONDS_OF_A_FAIR_TRY = 1
_SECONDS_OF_REST = 600  # after a fair try that got nowhere, so that not every event waits for git


def _citing_text_of(line: Line) -> str:
    return checksum(repr([line.id, line.subject, line.insight, line.evidence, line.triggers]))


def _looked_at(checkout: str, files: Iterable[str]) -> int:
    """Returns a number that changes with any of the files. The hash of numbers is the same in every run."""
    return hash(tuple(tuple(signature_of(f"{checkout}/{file}")) for file in files))


def _rows_in(kept: Answer, checkout: str) -> dict[str, bytes]:
    if kept.get("checkout") != checkout:
        return {}
    return dict(zip(kept["keys"], kept[APPENDIX].split(b"\n"), strict=False))


def _parsed(rows: dict[str, bytes]) -> Findings:
    return dict(zip(rows, json.loads(b"[%s]" % b",".join(rows.values())), strict=True))


def _findings_in(kept: Answer, checkout: str, keys: Collection[str]) -> Findings:
    rows = _rows_in(kept, checkout)
    return _parsed({key: rows[key] for key in keys if key in rows})


def _unchanged(findings: Findings, checkout: str) -> Findings:
    """Returns the findings whose probes all give what they gave then."""
    from proposals_tui.store.git.probes import Probes

    disk = Probes(checkout)
    return {
        key: one
        for key, one in findings.items()
        if all(disk.state(probe) == state for probe, state in one["states"].items())
    }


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
            from proposals_tui.store.git.probes import files_behind

            findings = self._findings(name, checkout, keys, needs_a_look=not is_same_code)
            files = files_behind(probe for one in findings.values() for probe in one["states"])
            untied = {key: ["", [one["untied"]]] for key, one in findings.items() if one["untied"]}
            kept = {
                "files": files,
                "code": [*history, seen if files == kept.get("files") else _looked_at(checkout, files)],
                "ours": [*ours, signature_of(file)],
                "reasons": self._reasons(findings),
                "untied": len(self._undismissed(untied)),
            }
            if len(findings) == len(keys):
                self._cache.revised(f"{name}-all", lambda _: kept, patience=0)
        return dict(kept["reasons"]), kept["untied"]

    def in_citations(self, name: str, checkout: str, keys: Collection[str]) -> dict[str, str]:
        """Returns the reason for each line, by its hash, that cites a file or a name which has gone."""
        return self._reasons(self._findings(name, checkout, keys, needs_a_look=True))

    def _reasons(self, findings: Findings) -> dict[str, str]:
        return self._undismissed({key: one["doubt"] for key, one in findings.items() if one["doubt"]})

    def _findings(self, name: str, checkout: str, keys: Collection[str], *, needs_a_look: bool) -> Findings:
        """Returns a finding for each of these lines, as far as there is time to make the lacking ones."""

        def still_true(answer: Answer) -> Findings:
            findings = _findings_in(answer, checkout, keys)
            if needs_a_look:
                findings = _unchanged(findings, checkout)
            return self._without_stale_doubts(findings, answer)

        kept = self._cache.kept(name)
        current = still_true(kept)
        is_resting = time.time() < kept.get("rests_until", 0) and self._deadline < float("inf")
        if is_resting or len(current) == len(keys):
            return current

        def work(latest: Answer) -> Answer:
            return self._completed(latest, current if latest == kept else still_true(latest), checkout, keys)

        revised = self._cache.revised(name, work, self._deadline - time.time())
        return _findings_in(revised, checkout, keys) if revised else current

    def _without_stale_doubts(self, findings: Findings, kept: Answer) -> Findings:
        """Drops the doubts if the dismissals have changed, since a warning may now read otherwise."""
        if any(one["doubt"] for one in findings.values()) and kept["dismissed"] != self._dismissed():
            return {key: one for key, one in findings.items() if not one["doubt"]}
        return findings

    def _completed(self, kept: Answer, current: Findings, checkout: str, keys: Collection[str]) -> Answer:
        """Returns an answer with the `current` findings, the lacking ones, and those of other lines."""
        from proposals_tui.store.git.probes import Probes
        from proposals_tui.store.hook.digest import learnings_by_hash

        stored = learnings_by_hash(self._folder)
        rows = _rows_in(kept, checkout)
        others = _parsed({key: row for key, row in rows.items() if key not in keys})
        # A confirmation or a renewal rewrites a line, and leaves what it cites.
        sound = {one["citing"]: one for one in (others | current).values() if not one["doubt"]}
        lacking, added = {}, {}
        for key in set(keys).intersection(stored).difference(current):
            same = sound.get(_citing_text_of(stored[key]))
            if same and _unchanged({key: same}, checkout):
                added[key] = same
            else:
                lacking[stored[key]] = key
        answer = {"checkout": checkout, "dismissed": kept.get("dismissed")}
        if lacking:
            from proposals_tui.store.doubts.finding import in_citations

            began, disk = time.time(), Probes(checkout)
            found = self._in_time(lambda: in_citations(checkout, list(lacking)))
            for line, doubt, untied, probes in found:
                added[lacking[line]] = {
                    "states": {probe: disk.state(probe) for probe in probes},
                    "doubt": doubt,
                    "untied": untied,
                    "citing": _citing_text_of(line),
                }
            if any(one.doubt for one in found):
                answer["dismissed"] = self._dismissed()
            if not found and time.time() > began + _SECONDS_OF_A_FAIR_TRY:
                answer["rests_until"] = time.time() + _SECONDS_OF_REST
        staying = self._without_stale_doubts(others, kept) | current
        rows = {key: rows[key] for key in staying if key in stored}
        rows |= {key: json.dumps(one, separators=(",", ":")).encode() for key, one in added.items()}
        return answer | {"keys": list(rows), APPENDIX: b"\n".join(rows.values())}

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
