"""The mends that can be made to a record without typing, all of them at once."""

import re
from collections.abc import Sequence

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cited_paths
from proposals_tui.model.advice.opinion import Opinion
from proposals_tui.model.advice.safety.personal import personal_kinds
from proposals_tui.model.advice.safety.redaction import Fix, redacted
from proposals_tui.model.advice.safety.scanning import hidden_in
from proposals_tui.model.advice.safety.secrets import secret_kinds
from proposals_tui.model.advice.wording.lead import advice_sentence
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.agent_line import cut_position
from proposals_tui.model.records.fields import key_for
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.sentences import STOPS, lead_with, sentences
from proposals_tui.model.records.text import listed

_UNFIT = (WarningCode.SECRET, WarningCode.HIDDEN_TEXT, WarningCode.PERSONAL)


class Mends:
    """Those that apply are chosen at the start. The person may choose otherwise before asking for `fix`."""

    def __init__(
        self,
        line: Line,
        cites: Sequence[Cite],
        missing_paths: Sequence[str],
        *,
        is_pending: bool = False,
        is_cut: bool = True,
        opinion: Opinion | None = None,
    ) -> None:
        self.line, self.is_pending = line, is_pending
        self.solves: set[WarningCode] = set()
        self.certain: list[str] = []  # a sentence on each mend that leaves nothing to choose
        self._redacts = bool(secret_kinds(line) or hidden_in(line) or personal_kinds(line))
        self._base = base = redacted(line) if self._redacts else line
        if self._redacts:
            self._note("Secrets, personal data and hidden text are taken out.", *_UNFIT)
        if base.insight and not base.has_insight:
            self._note(f"Its {key_for(base.record, 'insight')} becomes its insight.", WarningCode.NO_INSIGHT)
        moved = [cite for cite in cites if cite.state is CiteState.MOVED]
        if moved:
            moves = listed(f"{cite.was} to {cite.path}" for cite in moved)
            self._note(f"It follows {moves}.", WarningCode.STALE_CITATION)
        self._insight, self._evidence = _following(base.insight, moved), _following(base.evidence, moved)

        own = cited_paths(base, moved) if moved else base.paths
        self.paths = {path: path not in missing_paths for path in own}
        # The paths that its author or an opinion chose stand. With none, every file that it cites is chosen.
        self.paths |= {path: True for path in (opinion.paths if opinion else ()) if path not in self.paths}
        is_untied = not any(self.paths.values())
        self.paths |= {path: is_untied for path in cited_paths(base, cites) if path not in self.paths}
        self.added = [path for path, is_chosen in self.paths.items() if is_chosen and path not in own]
        if not all(self.paths[path] for path in own):
            self.solves.add(WarningCode.MISSING_FILE)

        self.sentences = sentences(self._insight)
        cut = cut_position(base.record | {"insight": self._insight}) if is_cut else None
        self.lead = (cut and advice_sentence(self._insight, cut)) or 1  # the number of a sentence
        lead = (opinion and opinion.lead) or ""
        self.suggested = "" if self._insight.startswith(lead) else lead
        self.typed = self.suggested  # goes before them all

    def _note(self, sentence: str, *codes: WarningCode) -> None:
        self.certain.append(sentence)
        self.solves.update(codes)

    @property
    def first_sentence(self) -> str:
        return self.typed or (self.sentences[self.lead - 1] if self.sentences else "")

    @property
    def fix(self) -> Fix:
        insight = lead_with(self._insight, self.lead) if self.sentences else ""
        if self.typed in self.sentences:
            insight = lead_with(self._insight, self.sentences.index(self.typed) + 1)
        elif self.typed:
            lead = self.typed if self.typed.endswith(tuple(STOPS)) else f"{self.typed}."
            insight = f"{lead} {self._insight}".strip()
        base, paths = self._base, [path for path, is_chosen in self.paths.items() if is_chosen]
        fields: Record = {}
        if insight and insight != base.record.get("insight"):
            fields["insight"] = " ".join(insight.splitlines())
        if self._evidence != base.evidence:
            fields["evidence"] = self._evidence
        if paths != base.paths:
            fields["file_paths"] = paths
        return Fix(fields, self._redacts)


def _following(text: str, moved: Sequence[Cite]) -> str:
    for cite in moved:
        old = re.sub(r"(?::|#L)\d[\dL:-]*$", "", cite.text)
        whole_name = rf"(?<![A-Za-z0-9_./-]){re.escape(old)}(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
        text = (cite.path or old).join(re.split(whole_name, text))
    return text
