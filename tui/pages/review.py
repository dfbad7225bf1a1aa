"""The Review page: what it shows. Its decisions are in `deciding`."""

import time
from collections.abc import Iterator

from rich.text import Text

from proposals_tui.model.actions.intake import recover
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import parse_time, relative
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.store.disk.paths import is_project
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.pages.deciding import DecidingPage
from proposals_tui.tui.state.listing import Row
from proposals_tui.tui.widgets import record_details
from proposals_tui.tui.widgets.drawing import BLANK, EMPTY, Glyph, Prose, clickable, joined, safe

# Every learning has these, always the same, or they are shown in words.
_HOST_KEYS = ("schema_version", "scope", "occurrences", "_provenance", "wave_id", "source_session")


class ReviewPage(DecidingPage):
    def reload(self, *, ours: bool = True) -> None:
        """The sitting keeps this list current, whichever page is open."""

    def tab_label(self, tab: str) -> Text:
        waves = self.review.pending_by_wave
        count = waves[tab] if tab else waves.total()
        marks = (
            f"{' • new' if tab in self.review.new_waves else ''}{' !' if tab in self.sitting.refused else ''}"
        )
        return safe(
            f"{tab[:20] or 'All'} {count or ('✓' if tab and self.review.rows else 0)}{marks}", joiners=False
        )

    def notices(self, width: int) -> Iterator[Text]:
        sitting, key = self.sitting, self.desk.key
        if refused := sitting.refused:
            causes = ("over quota", "by a lock or disk error")
            counts = (
                f"{wave} {n} {why}"
                for wave in refused
                for n, why in zip(refused[wave], causes, strict=True)
                if n
            )
            yield safe(f"! Proposals refused: {', '.join(counts)}", "warn")
        if sitting.main_checkout:
            yield clickable(
                Text(f"! A linked worktree · {key('projects')} offers the main checkout", "warn"), "projects"
            )
        if count := sitting.audit.stranded:
            yield clickable(
                Text(f"↺ {counted(count, 'stranded proposal')} · {key('recover')} to recover", "accent"),
                "recover",
            )

    def _is_from_earlier_run(self, line: Line) -> bool:
        started = self.sitting.run.started_at
        return bool(started and line.created and line.created < started)

    def glyphs(self, row: Row[str]) -> tuple[Glyph, Glyph]:
        advice = self.sitting.advice.get(row.line) if row.open else None
        if advice and advice.warnings:
            return record_details.STATE_GLYPHS[row.item], record_details.warning_glyph(advice.warnings[0])
        return record_details.STATE_GLYPHS[row.item], ("◷", "muted") if self._is_from_earlier_run(
            row.line
        ) else BLANK

    def describe(self, row: Row[str], prose: Prose) -> Text:
        line, now, key = row.line, time.time(), self.desk.key
        advice = self.sitting.advice.get(line) if row.open else None
        warnings = advice.warnings if advice else []
        if not row.open:
            self._describe_decided(row, prose)
        record_details.lesson(prose, line, warnings)
        record_details.what_agents_read(prose, line.record)
        learning = host_forms.as_learning(line, self.sitting.run.session, now)
        record_details.expiry(prose, parse_time(learning["expires_at"]), now)
        agent = as_text(line.record.get("proposed_by_agent"))
        prose.field("From", joined(map(safe, [line.wave, agent, self.sitting.run.session])))
        prose.field("Id", line.id, "muted")
        # A date or a privacy key is text like any other unless it is the usual one.
        usual = [name for name in ("created_at", "expires_at") if parse_time(learning[name])]
        usual += [name for name in ("host_class", "anonymized") if name not in line.record]
        record_details.other_keys(prose, learning, ["id", *_HOST_KEYS, *usual])
        if advice and any(warning.id for warning in warnings):
            record_details.related_lines(prose, advice.related, key("compare"))
        earlier = Text("earlier run", "warn") if self._is_from_earlier_run(line) else EMPTY
        return record_details.title(line, earlier, Text(relative(line.created, now), "muted"))

    def _describe_decided(self, row: Row[str], prose: Prose) -> None:
        pending, key = self.review.pending_by_wave.total(), self.desk.key
        if not pending:
            onward = "The queue is clear; new proposals will appear here."
        elif self.review.open_shown:
            onward = f"{key('down')} and {key('up')} move on."
        else:
            where = "hidden by the filters" if self.review.hidden else "in other waves"
            onward = f"{pending} still pending, {where}."
        glyph, tone = record_details.STATE_GLYPHS[row.item]
        prose.add(Text.assemble((f"{glyph} {row.item.capitalize()}. ", tone), (onward, "muted")))
        prose.gap()

    def describe_nothing(self, prose: Prose) -> None:
        root, key = self.sitting.project.root, self.desk.key
        problems = [p for p in unusable(self.sitting.snapshot) if p.file == FILE_NAMES[Role.QUEUE]]
        if problems:
            prose.add(f"The queue has {counted(len(problems), 'problem')}, and no usable proposal.", "bad")
            prose.add(f"{problems[0].message[:1].upper()}{problems[0].message[1:]}.")
            prose.add(f"Press {key('problems')} to see and repair it.")
        elif is_project(root):
            prose.add("Nothing to review.", "title")
            prose.add("Leave this open: proposals appear as agents queue them.")
        else:
            prose.add("No project here: found no .orchestrator folder.", "title")
            prose.add(
                f"Press {key('projects')} for a recent project or the demo, or start again with --root DIR."
            )
            prose.section("Recent projects", map(str, self.desk.remembered.recent_projects))
        prose.section("Looked in", [str(root / FILE_NAMES[Role.QUEUE])])

    def do_recover(self) -> None:
        from proposals_tui.store.questions.stranded import find_stranded

        sitting = self.sitting
        lines = find_stranded(sitting.project, sitting.snapshot).lines
        if not lines:
            return sitting.say("No stranded proposals.")

        def recover_all() -> None:
            if sitting.write(lambda: sitting.project.apply(recover, lines), "Recovered {}.").done:
                self.review.go_to(lines[0].id)

        why = "The host emptied its queue of these unseen, or they wait in another worktree."
        question = f"Recover {counted(len(lines), 'proposal')}?"
        self.desk.dialog = Confirm(self.desk, question, [why], recover_all, [line.subject for line in lines])
        return None
