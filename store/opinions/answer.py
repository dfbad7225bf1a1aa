"""Checking what an agent answered, which is as untrusted as the lessons that it read."""

import re

from proposals_tui.model.advice.opinion import Judgement, Opinion, Quote, named_by
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.agent_line import room_for_insight
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import MOST_PATHS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, utf16_length
from proposals_tui.store.opinions.question import Form, plain
from proposals_tui.store.questions.advisor import Advisor

_LONGEST_REASON, _LONGEST_QUOTE = 400, 1000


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


class Answer(Form):
    opinions: list[Answered]


def checked(entry: Record, line: Line, agent: str, advisor: Advisor, snapshot: Snapshot) -> Opinion:
    """In canonical form. Raises ValueError, with the fault, if it can't be used."""
    given = Answered.read(entry)
    other = given.other or None
    if other and not named_by(snapshot, other):
        other = re.sub(r"^\./|:\d+$", "", other)
        if not any(passage.path == other for passage in advisor.passages):
            raise ValueError("other is neither a record's id nor an instruction file's path")
    if other == line.id or (not other and given.verdict in (Judgement.CONFLICTS, Judgement.REPEATS)):
        raise ValueError("other must name another record, or an instruction file")
    lead = plain(given.lead or "")
    fits = 0 < utf16_length(lead) <= room_for_insight(line.record)
    paths = dict.fromkeys(path.removeprefix("./").rstrip("/") for path in (given.paths or [])[:MOST_PATHS])
    quote = None
    if said := given.quote:
        quote = Quote(said.path.removeprefix("./"), said.line, mask(said.text)[:_LONGEST_QUOTE])
    opinion = Opinion(
        line.id,
        given.verdict,
        other,
        shortened(plain(given.reason), _LONGEST_REASON),
        quote,
        lead if fits else None,
        [path for path in paths if are_paths([path]) and advisor.has_path(path)],
        agent,
    )
    return advisor.opinions.with_quotes_checked([opinion])[0]
