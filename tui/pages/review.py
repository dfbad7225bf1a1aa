"""The Review page: what it shows. Its decisions are in `deciding`."""

import time
from collections.abc import Callable, Iterator

from rich.text import Text

from proposals_tui.model.codes import State
from proposals_tui.model.files.problems import unusable
from proposals_tui.model.files.table import FILE_NAMES, Role
from proposals_tui.model.records import host_forms
from proposals_tui.model.records.clock import parse_time, relative
from proposals_tui.model.records.fields import as_text
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted
from proposals_tui.tui.dialogs.dialog import Handler, Reply
from proposals_tui.tui.input.commands import Command, Place
from proposals_tui.tui.pages.deciding import Deciding
from proposals_tui.tui.pages.editing import Editing
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.listing import Row
from proposals_tui.tui.state.replies import Message
from proposals_tui.tui.widgets import lesson
from proposals_tui.tui.widgets.drawing import BLANK, EMPTY, Glyph, Prose, clickable, joined, safe

# Every learning has these, always the same, or they are shown in words.
_HOST_KEYS = ("schema_version", "scope", "occurrences", "_provenance", "wave_id", "source_session")


class ReviewPage(Page[State]):
    place = Place.REVIEW

    def __init__(self, context: Context) -> None:
        self.review = context.opened.review
        super().__init__(context, self.review)

    def handlers(self) -> dict[Command, Handler]:
        deciding = Deciding(self.context)
        on_one = {Command.REDACT: deciding.redact, Command.COMPARE: deciding.compare}
        on_marked = {
            Command.ACCEPT: deciding.accept,
            Command.DISCARD: deciding.discard,
            Command.DISCARD_WITH_NOTE: deciding.discard_with_note,
        }
        return {
            **super().handlers(),
            **{
                command: self._on_one(act) for command, act in (on_one | Editing(self.context).ways()).items()
            },
            **{command: self._on_marked(act) for command, act in on_marked.items()},
            Command.ACCEPT_SHOWN: deciding.accept_shown,
            Command.DISCARD_SHOWN: deciding.discard_shown,
            Command.DISCARD_BELOW: deciding.discard_below,
            Command.RECOVER: deciding.recover,
        }

    def _on_one(self, act: Callable[[Line], Reply]) -> Handler:
        return self.on_current(lambda row: act(row.line) if row.open else _no_longer_pending(row))

    def _on_marked(self, act: Callable[[list[Line]], Reply]) -> Handler:
        return self.on_chosen(
            lambda rows: act([row.line for row in rows]) if rows[0].open else _no_longer_pending(rows[0])
        )

    def reload(self, *, ours: bool = True) -> None:
        """The open project keeps this list current, whichever page is open."""

    def tab_label(self, tab: str) -> Text:
        waves = self.review.pending_by_wave
        count = waves[tab] if tab else waves.total()
        marks = (
            f"{' • new' if tab in self.review.new_waves else ''}{' !' if tab in self.opened.refused else ''}"
        )
        return safe(
            f"{tab[:20] or 'All'} {count or ('✓' if tab and self.review.rows else 0)}{marks}", joiners=False
        )

    def notices(self, width: int) -> Iterator[Text]:
        opened, key = self.opened, self.context.key
        if refused := opened.refused:
            causes = ("over quota", "by a lock or disk error")
            counts = (
                f"{wave} {n} {why}"
                for wave in refused
                for n, why in zip(refused[wave], causes, strict=True)
                if n
            )
            yield safe(f"! Proposals refused: {', '.join(counts)}", "warn")
        if opened.main_checkout:
            yield clickable(
                Text(f"! A linked worktree · {key(Command.PROJECTS)} offers the main checkout", "warn"),
                Command.PROJECTS,
            )
        if count := opened.health.stranded:
            yield clickable(
                Text(
                    f"↺ {counted(count, 'stranded proposal')} · {key(Command.RECOVER)} to recover", "accent"
                ),
                Command.RECOVER,
            )

    def _is_from_earlier_run(self, line: Line) -> bool:
        started = self.opened.run.started_at
        return bool(started and line.created and line.created < started)

    def glyphs(self, row: Row[State]) -> tuple[Glyph, Glyph]:
        advice = self.opened.advice.get(row.line) if row.open else None
        if advice and advice.warnings:
            return lesson.STATE_GLYPHS[row.item], lesson.warning_glyph(advice.warnings[0])
        return lesson.STATE_GLYPHS[row.item], ("◷", "muted") if self._is_from_earlier_run(row.line) else BLANK

    def describe(self, row: Row[State], prose: Prose) -> Text:
        line, now, key = row.line, time.time(), self.context.key
        advice = self.opened.advice.get(line) if row.open else None
        warnings = advice.warnings if advice else []
        if not row.open:
            self._describe_decided(row, prose)
        lesson.text(prose, line, warnings)
        lesson.what_agents_read(prose, line.record)
        learning = host_forms.as_learning(line, self.opened.run.session, now)
        lesson.expiry(prose, parse_time(learning["expires_at"]), now)
        agent = as_text(line.record.get("proposed_by_agent"))
        prose.field("From", joined(map(safe, [line.wave, agent, self.opened.run.session])))
        prose.field("Id", line.id, "muted")
        # A date or a privacy key is text like any other unless it is the usual one.
        usual = [name for name in ("created_at", "expires_at") if parse_time(learning[name])]
        usual += [name for name in ("host_class", "anonymized") if name not in line.record]
        lesson.other_keys(prose, learning, ["id", *_HOST_KEYS, *usual])
        if advice and any(warning.id for warning in warnings):
            lesson.related_lines(prose, advice.related, key(Command.COMPARE))
        earlier = Text("earlier run", "warn") if self._is_from_earlier_run(line) else EMPTY
        return lesson.title(line, earlier, Text(relative(line.created, now), "muted"))

    def _describe_decided(self, row: Row[State], prose: Prose) -> None:
        pending, key = self.review.pending_by_wave.total(), self.context.key
        if not pending:
            onward = "The queue is clear; new proposals will appear here."
        elif self.review.open_shown:
            onward = f"{key(Command.DOWN)} and {key(Command.UP)} move on."
        else:
            where = "hidden by the filters" if self.review.hidden else "in other waves"
            onward = f"{pending} still pending, {where}."
        glyph, tone = lesson.STATE_GLYPHS[row.item]
        prose.add(Text.assemble((f"{glyph} {row.item.capitalize()}. ", tone), (onward, "muted")))
        prose.gap()

    def describe_nothing(self, prose: Prose) -> None:
        root, key = self.project.root, self.context.key
        problems = [p for p in unusable(self.opened.snapshot) if p.file == FILE_NAMES[Role.QUEUE]]
        if problems:
            prose.add(f"The queue has {counted(len(problems), 'problem')}, and no usable proposal.", "bad")
            prose.add(f"{problems[0].message[:1].upper()}{problems[0].message[1:]}.")
            prose.add(f"Press {key(Command.PROBLEMS)} to see and repair it.")
        elif self.project.exists():
            prose.add("Nothing to review.", "title")
            prose.add("Leave this open: proposals appear as agents queue them.")
        else:
            prose.add("No project here: found no .orchestrator folder.", "title")
            prose.add(
                f"Press {key(Command.PROJECTS)} for a recent project or the demo, "
                "or start again with --root DIR."
            )
            prose.section("Recent projects", map(str, self.context.remembered.recent_projects))
        prose.section("Looked in", [str(root / FILE_NAMES[Role.QUEUE])])


def _no_longer_pending(row: Row[State]) -> Message:
    said = "is gone from the queue" if row.item is State.GONE else f"is already {row.item}"
    return Message(f"{row.line.label} {said}.", "warn")
