"""Checking what an agent answered, which is as untrusted as the lessons that it read."""

import json
import re
from contextlib import suppress
from typing import Any

from pydantic import BaseModel, ConfigDict, ValidationError

from proposals_tui.model.advice.opinion import Judgement, Opinion, Quote, named_by
from proposals_tui.model.advice.safety.secrets import mask
from proposals_tui.model.files.snapshot import Snapshot
from proposals_tui.model.records.agent_line import room_for_insight
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import MOST_PATHS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import shortened, strip_hidden, utf16_length
from proposals_tui.store.questions.advisor import Advisor

_LONGEST_REASON, _LONGEST_QUOTE = 400, 1000
# Agents that take a schema want every key required, and no other allowed.
_CLOSED = ConfigDict(
    json_schema_extra=lambda one: one.update(additionalProperties=False, required=[*one["properties"]])
)


class AnsweredQuote(BaseModel):
    model_config = _CLOSED
    path: str
    line: int
    text: str


class Answered(BaseModel):
    model_config = _CLOSED
    id: str
    verdict: Judgement
    other: str | None = None
    reason: str
    quote: AnsweredQuote | None = None
    lead: str | None = None
    paths: list[str] | None = None


class Answer(BaseModel):
    model_config = _CLOSED
    opinions: list[Answered]


def schema() -> str:
    return (
        json.dumps(Answer.model_json_schema())
        .replace('"default": null, ', "")
        .replace(', "default": null', "")
    )


def entries_in(text: str) -> list[Any] | None:
    """Those of the last answer in the text. Models like to put prose or a code fence around it."""
    starts = [found.start() for found in re.finditer(r'\{\s*"opinions"', text)]
    for start in [*starts[:-5:-1], text.find("{")]:
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            if isinstance(entries := json.JSONDecoder().raw_decode(text[start:])[0]["opinions"], list):
                return entries
    return None


def checked(entry: Record, line: Line, agent: str, advisor: Advisor, snapshot: Snapshot) -> Opinion:
    """In canonical form. Raises ValueError, with the fault, if it can't be used."""
    try:
        given = Answered.model_validate(entry)
    except ValidationError as error:
        raise ValueError("; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors()[:3])) from None
    other = given.other or None
    if other and not named_by(snapshot, other):
        other = re.sub(r"^\./|:\d+$", "", other)
        if not any(passage.path == other for passage in advisor.passages):
            raise ValueError("other is neither a record's id nor an instruction file's path")
    if other == line.id or (not other and given.verdict in (Judgement.CONFLICTS, Judgement.REPEATS)):
        raise ValueError("other must name another record, or an instruction file")
    lead = _plain(given.lead or "")
    fits = 0 < utf16_length(lead) <= room_for_insight(line.record)
    paths = dict.fromkeys(path.removeprefix("./").rstrip("/") for path in (given.paths or [])[:MOST_PATHS])
    quote = None
    if said := given.quote:
        quote = Quote(said.path.removeprefix("./"), said.line, mask(said.text)[:_LONGEST_QUOTE])
    opinion = Opinion(
        line.id,
        given.verdict,
        other,
        shortened(_plain(given.reason), _LONGEST_REASON),
        quote,
        lead if fits else None,
        [path for path in paths if are_paths([path]) and advisor.has_path(path)],
        agent,
    )
    return advisor.with_quotes_checked([opinion])[0]


def _plain(text: str) -> str:
    return " ".join(mask(strip_hidden(text)).split())
