"""The corrections that can be made to a record without typing."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cited_paths
from proposals_tui.model.advice.safety.personal import personal_kinds
from proposals_tui.model.advice.safety.redaction import redacted
from proposals_tui.model.advice.safety.scanning import hidden_in
from proposals_tui.model.advice.safety.secrets import secret_kinds
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.agent_line import cut_position
from proposals_tui.model.records.editing import with_fields
from proposals_tui.model.records.fields import key_for
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.sentences import lead_with, sentences
from proposals_tui.model.records.text import listed

_MOST_SENTENCES = 6
_UNFIT = (WarningCode.SECRET, WarningCode.HIDDEN_TEXT, WarningCode.PERSONAL)


class Fix(NamedTuple):
    title: str
    fields: Record | None  # None for redacting, which goes through every field
    mends: tuple[WarningCode, ...] = ()
    hint: str = "fixes it"  # follows its key, beside the warning

    def applied_to(self, line: Line) -> Line:
        return redacted(line) if self.fields is None else Line.of(with_fields(line.record, self.fields))


def fixes_for(line: Line, cites: Sequence[Cite], missing_paths: Sequence[str]) -> list[Fix]:
    """The most pressing first."""
    is_unfit = secret_kinds(line) or hidden_in(line) or personal_kinds(line)
    redaction = (
        [Fix("Redact its secrets, personal data and hidden text", None, _UNFIT, "does it")]
        if is_unfit
        else []
    )
    return [*redaction, *_of_paths(line, cites, missing_paths), *_of_the_cut(line)]


def _of_paths(line: Line, cites: Sequence[Cite], missing_paths: Sequence[str]) -> Iterator[Fix]:
    moved = [cite for cite in cites if cite.state is CiteState.MOVED]
    followed = cited_paths(line, moved) if moved else line.paths
    if moved:
        texts = {name: _following(getattr(line, name), moved) for name in ("insight", "evidence")}
        fields: Record = {name: text for name, text in texts.items() if text != getattr(line, name)}
        fields |= {"file_paths": followed} if followed else {}
        title = f"Follow {listed(f'{cite.was} to {cite.path}' for cite in moved)}"
        yield Fix(title, fields, (WarningCode.STALE_CITATION,))
    paths = cited_paths(line, cites)
    if added := [path for path in paths if path not in followed and path not in line.paths]:
        files = {cite.path for cite in cites}
        named = listed(path if path in files else f"the folder {path}" for path in added)
        yield Fix(
            f"Add {named} to its paths", {"file_paths": paths}, (WarningCode.UNSCOPED,), f"adds {named}"
        )
    if dead := [path for path in missing_paths if not any(path in cite.listed_as for cite in moved)]:
        kept = [path for path in line.paths if path not in dead]
        is_cited = any(cite.is_stale and cite.from_paths for cite in cites)
        mends = (WarningCode.MISSING_FILE, *[WarningCode.STALE_CITATION] * is_cited)
        yield Fix(f"Drop {listed(dead)} from its paths", {"file_paths": kept}, mends)


def _following(text: str, moved: Sequence[Cite]) -> str:
    for cite in moved:
        old = re.sub(r"(?::|#L)\d[\dL:-]*$", "", cite.text)
        whole_name = rf"(?<![A-Za-z0-9_./-]){re.escape(old)}(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
        text = (cite.path or old).join(re.split(whole_name, text))
    return text


def _of_the_cut(line: Line) -> Iterator[Fix]:
    if (cut := cut_position(line.record)) is None:
        return
    if (key := key_for(line.record, "insight")) != "insight":
        title = f"Copy its {key} to the insight, which is what agents get"
        yield Fix(title, {"insight": line.insight}, (WarningCode.NO_INSIGHT,))
    elif cut:
        for number, sentence in enumerate(sentences(line.insight)[1:_MOST_SENTENCES], 2):
            yield Fix(f"Lead with “{sentence}”", {"insight": lead_with(line.insight, number)})
