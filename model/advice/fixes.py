"""The mends that can be made to a record without typing, all of them at once."""

import re
from collections.abc import Callable, Mapping, Sequence

from proposals_tui.model.advice.cited.citations import Cite, CiteState, cited_paths, cited_places
from proposals_tui.model.codes import WarningCode
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import LIMITS, are_paths
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.sentences import STOPS, lead_with, sentences
from proposals_tui.model.records.text import listed, utf16_length
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.redaction import Fix, redacted
from proposals_tui.model.safety.scanning import hidden_in
from proposals_tui.model.safety.secrets import secret_kinds
from proposals_tui.model.wording.lead import advice_first, advice_sentence

_UNFIT = (WarningCode.SECRET, WarningCode.HIDDEN_TEXT, WarningCode.PERSONAL)


class Mends:
    """The mends for one record. Those that apply start as chosen, and the person may choose otherwise.

    A mend that would make a text longer than its limit is never chosen.
    """

    def __init__(
        self,
        line: Line,
        cites: Sequence[Cite] = (),
        missing_paths: Sequence[str] = (),
        moved_places: Mapping[str, Sequence[str]] | None = None,
        *,
        is_pending: bool = False,
        cut: Callable[[Record], int | None] = lambda _record: None,
        globs_work: bool = False,
        inherited: Triggers = NO_TRIGGERS,
        suggested_triggers: Triggers = NO_TRIGGERS,
        suggested_lead: str = "",
    ) -> None:
        """Chooses the mends for a record, going by what it cites and what an opinion suggests.

        `cut` tells where a reader stops, and `globs_work` whether all readers follow globs.
        `inherited` are the triggers that accepting takes over.
        """
        self.line = line
        self.is_pending = is_pending
        self.solves: set[WarningCode] = set()
        self._taken_out = _unfit_parts(line)
        self._redacts = bool(self._taken_out)
        self._base = line
        if self._redacts:
            self._base = redacted(line)
            self.solves.update(_UNFIT)
        if self._base.insight and not self._base.has_insight:
            self.solves.add(WarningCode.NO_INSIGHT)

        moved = self._moved = [cite for cite in cites if cite.state is CiteState.MOVED]
        self._moved_places = moved_places or {}
        if moved or moved_places:
            self.solves.add(WarningCode.STALE_CITATION)
        self._insight = _following(self._base.insight, moved, LIMITS["insight"])
        self._evidence = _following(self._base.evidence, moved, LIMITS["evidence"])

        self._own = self._base.triggers or inherited
        self.triggers = self._own
        self.added: list[str] = []  # the chosen places and cues that it does not have yet
        self._cited_files = {cite.path for cite in cites}
        self._cited = cited_places(self._base, cites, globs_work=globs_work)
        self._choose_triggers(self._cited, moved, missing_paths, suggested_triggers)

        self.sentences = sentences(self._insight)
        self.lead = 1  # the number of the sentence that comes first
        self.suggested = ""  # the line that an opinion would put before them all
        self.typed = ""  # the line that does go before them all
        self._led_by: dict[
            int, str
        ] = {}  # the insight, where putting a sentence first takes more than a move
        self._choose_lead(cut, suggested_lead)

    def _choose_triggers(
        self, cited: Triggers, moved: Sequence[Cite], missing: Sequence[str], suggested: Triggers
    ) -> None:
        """Keeps what its author and an opinion chose. Without any, it chooses every cited file."""
        own = self._own
        if moved:
            own = own._replace(paths=cited_paths(self._base, moved))
        if self._moved_places:
            own = _at_new_places(own, self._moved_places)
        cited = cited._replace(paths=[path for path in cited.paths if path not in self._moved_places])
        present = own._replace(paths=[path for path in own.paths if path not in missing])
        chosen = present.topped_up(suggested)
        if not chosen.places:
            chosen = chosen.topped_up(
                cited._replace(paths=[path for path in cited.paths if path not in missing])
            )
        self.triggers = chosen._replace(guards=own.guards)  # a guard interrupts, so no mend adds one
        self.added = [place for place in chosen.places if place not in own.places]
        self.added += [f"“{cue}”" for cue in chosen.cues if cue not in own.cues]
        if present != own:
            self.solves.add(WarningCode.MISSING_FILE)

    def _choose_lead(self, cut: Callable[[Record], int | None], suggested: str) -> None:
        position = cut(self._base.record | {"insight": self._insight})
        number = position and advice_sentence(self._insight, position)
        if position and number and (reordered := advice_first(self._insight, number, position)):
            self.lead, self._led_by = number, {number: reordered}
        if self.excess:
            self.lead = 1
        if self._insight.startswith(suggested):
            return
        self.suggested = self.typed = suggested
        if self.excess:
            self.suggested = self.typed = ""

    def lead_with_another(self, step: int) -> None:
        """Puts the next sentence first, or with a step of -1 the one before. An opinion's line goes."""
        if not self.typed:
            self.lead = (self.lead - 1 + step) % max(1, len(self.sentences)) + 1
        self.typed = ""

    @property
    def excess(self) -> int:
        """Returns by how many characters the mended insight would be too long, or 0 if it fits."""
        return max(0, utf16_length(self._mended_insight()) - LIMITS["insight"])

    def _mended_insight(self) -> str:
        if self.typed in self.sentences:
            return lead_with(self._insight, self.sentences.index(self.typed) + 1)
        if self.typed:
            stop = "" if self.typed.endswith(tuple(STOPS)) else "."
            return f"{self.typed}{stop} {self._insight}".strip()
        if self.lead == 1:
            return self._insight
        return self._led_by.get(self.lead) or lead_with(self._insight, self.lead)

    @property
    def named(self) -> list[str]:
        """Returns a few words on each chosen mend, such as "advice put first"."""
        own, chosen = self._own, self.triggers
        followed = {path for cite in self._moved for path in (*cite.listed_as, cite.path)}
        new_places = [new for names in self._moved_places.values() for new in names]
        followed.update(self._moved_places, new_places)
        dropped = [place for place in own.places if place not in chosen.places and place not in followed]
        added = [trigger for trigger in self.added if trigger not in followed]
        names = []
        if self._taken_out:
            names.append(f"{listed(self._taken_out)} taken out")
        if WarningCode.NO_INSIGHT in self.solves:
            names.append("its text made the insight")
        if self.typed:
            names.append("the second opinion's advice put first")
        elif self.lead > 1:
            names.append("advice put first")
        if moved_to := listed([*(cite.path or "" for cite in self._moved), *new_places]):
            names.append(f"follows the move to {moved_to}")
        if dropped:
            names.append(f"untied from {listed(dropped)}")
        if not set(added) <= set(self._cited.places):
            names.append("tied as the second opinion suggests")
        elif added:
            is_one_file = len(added) == 1 and added[0] in self._cited_files
            names.append("tied to the file that it cites" if is_one_file else "tied to what it cites")
        return names

    @property
    def fix(self) -> Fix:
        """Returns the change that the chosen mends come to."""
        fields: Record = {}
        insight = self._mended_insight()
        if insight.strip() and insight != self._base.record.get("insight"):
            fields["insight"] = " ".join(insight.splitlines())
        if self._evidence != self._base.evidence:
            fields["evidence"] = self._evidence
        if self.triggers != self._own:
            fields |= self.triggers.changes_from(self._base.triggers)
        return Fix(fields, self._redacts)


def _unfit_parts(line: Line) -> list[str]:
    """Returns a name for each kind of text that redacting takes out of the record."""
    found = {
        "secret": secret_kinds(line),
        "personal data": personal_kinds(line),
        "hidden text": hidden_in(line),
    }
    return [name for name in found if found[name]]


def _at_new_places(own: Triggers, moved: Mapping[str, Sequence[str]]) -> Triggers:
    """Returns the triggers with the new names of their folders and globs, as many as there is room for."""
    staying = own._replace(
        paths=[path for path in own.paths if path not in moved],
        globs=[glob for glob in own.globs if glob not in moved],
    )
    paths = [new for path in own.paths for new in moved.get(path, ())]
    globs = [new for glob in own.globs for new in moved.get(glob, ())]
    # Only a glob may hold brackets, as app/[id] does.
    globs += [path for path in paths if not are_paths([path])]
    return staying.topped_up(NO_TRIGGERS._replace(paths=[p for p in paths if p not in globs], globs=globs))


def _following(text: str, moved: Sequence[Cite], limit: int) -> str:
    """Returns the text with each moved file under its new name, as far as the limit has room for that."""
    for cite in moved:
        old = re.sub(r"(?::|#L)\d[\dL:-]*$", "", cite.text)
        whole_name = rf"(?<![A-Za-z0-9_./-]){re.escape(old)}(?![A-Za-z0-9_/-]|\.[A-Za-z0-9])"
        renamed = (cite.path or old).join(re.split(whole_name, text))
        if utf16_length(renamed) <= limit:
            text = renamed
    return text
