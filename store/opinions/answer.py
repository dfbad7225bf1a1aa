"""Checking an agent's opinion, which is as untrusted as the lessons that it read."""

import os
import re

from proposals_tui.model.advice.opinion import Judgement, Opinion, Quote, named_by
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, utf16_length
from proposals_tui.model.safety.secrets import mask
from proposals_tui.store.advice.advisor import Advisor
from proposals_tui.store.agents.question import Form, from_root, plain
from proposals_tui.store.doubts.opinions import Opinions
from proposals_tui.store.doubts.suggested import usable_guards, usable_triggers
from proposals_tui.store.opinions.prompt import room_for_lead

_LONGEST_REASON = 400
_LONGEST_QUOTE = 1000
_LINE_NUMBERS = re.compile(r"(?::|#L)\d[\dL:-]{0,20}$")


class AnsweredQuote(Form):
    path: str
    line: int
    text: str


class Answered(Form):
    id: str
    verdict: Judgement
    other: str | None = None
    reason: str
    quote: AnsweredQuote | None = None
    lead: str | None = None
    paths: list[str] | None = None
    cues: list[str] | None = None
    guards: list[str] | None = None


class Answer(Form):
    opinions: list[Answered]


class AnswerCheck:
    """Turns the entries of one agent's answers into opinions."""

    def __init__(self, agent: str, advisor: Advisor, opinions: Opinions, snapshot: Snapshot) -> None:
        self._agent = agent
        self._root = advisor.repository.root
        self._opinions = opinions
        self._advisor = advisor
        self._snapshot = snapshot

    def opinion(self, entry: object, line: Line) -> Opinion:
        """Returns the opinion without its unusable parts. Raises ValueError if the verdict can't stand."""
        given = Answered.read(entry)
        places = [from_root(path, self._root) for path in given.paths or []]
        triggers = usable_triggers(places, given.cues or [], self._root, self._advisor.repository.files())
        opinion = Opinion(
            id=line.id,
            verdict=given.verdict,
            other=self._other(given, line),
            reason=shortened(plain(given.reason), _LONGEST_REASON),
            quote=self._quote(given.quote),
            lead=self._lead(given.lead or "", line),
            paths=triggers.places,
            cues=triggers.cues,
            guards=usable_guards(given.guards or []),
            agent=self._agent,
        )
        return self._opinions.with_quotes_checked([opinion])[0]

    def _other(self, given: Answered, line: Line) -> str | None:
        """Returns the id or the path that the verdict names. Raises ValueError if there is no such thing."""
        needs_other = given.verdict in (Judgement.CONFLICTS, Judgement.REPEATS)
        if given.other == line.id or (needs_other and not given.other):
            raise ValueError("other must name another record, or a file of the project")
        if not given.other:
            return None
        if named_by(self._snapshot, given.other):
            return given.other
        path = os.path.normpath(from_root(_LINE_NUMBERS.sub("", given.other), self._root))
        if os.path.isabs(path) or not self._opinions.is_file(path):
            raise ValueError("other is neither a record's id nor the path of a file of the project")
        return path

    def _quote(self, given: AnsweredQuote | None) -> Quote | None:
        if not given:
            return None
        return Quote(from_root(given.path, self._root), given.line, mask(given.text)[:_LONGEST_QUOTE])

    def _lead(self, given: str, line: Line) -> str | None:
        """Returns the lead, unless it is empty, or so long that a reader would cut it."""
        lead = plain(given)
        room = room_for_lead(self._advisor, line)
        if room is None:
            room = LIMITS["insight"]
        if not lead or utf16_length(lead) > room:
            return None
        return lead
