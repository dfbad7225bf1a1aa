"""Exactly what an agent would be told, for a prompt and some files or before a command."""

from collections.abc import Iterable, Sequence

from rich.text import Text

from proposals_tui.model.advice.cited.citations import cited_paths
from proposals_tui.model.delivery.host.selection import Pick, Tier
from proposals_tui.model.delivery.readers.reader import Reader
from proposals_tui.model.delivery.readers.readers import titles
from proposals_tui.model.delivery.readers.stopping import guarded_agents
from proposals_tui.model.records.guards import RUN, Guard, usable
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.triggers import split_list
from proposals_tui.tui.dialogs.inspector.tab import Query, Tab, rule
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.widgets.drawing import EMPTY, Prose, Sheet

_OCCASIONS = {Tier.CUES: "this prompt", Tier.FILES: "these files", Tier.GENERAL: "any task"}
_WHO_GETS_IT = {
    Tier.CUES: "an agent with this prompt",
    Tier.FILES: "an agent that works on these files",
    Tier.GENERAL: "an agent with any task",
}


class ToldTab(Tab):
    """It starts from the lesson's own triggers. A proposal counts as accepted."""

    name = "Agents"
    command = Command.PREVIEW
    shows_empty_queries = True

    def __init__(self, context: Context, line: Line | None) -> None:
        super().__init__(context, line)
        self._delivery = context.opened.project.advice.delivery
        self._prompt = Query("Prompt", "What you ask the agent")
        self._files = Query("Files", "Those that it opens, with commas between", takes_paths=True)
        self._command = Query("Command", "One that it is about to run")
        self.queries = [self._prompt, self._files, self._command]

    def begin(self) -> None:
        # The host goes mostly by files. Our hook goes by the prompt, and by the files that it names.
        if any(Tier.CUES not in reader.places for reader in self._delivery.readers):
            self.queries = [self._files, self._prompt]
            if (self.line and self.line.guards) or guarded_agents(self._delivery.readers.found):
                self.queries.append(self._command)
        if not self.line:
            return
        advisor, line = self.context.opened.project.advice, self.context.opened.advice.as_stored(self.line)
        paths = line.paths if line.triggers else cited_paths(line, advisor.repository.known(self.line) or ())
        self._files.text = ", ".join(paths)
        self._prompt.text = next(iter(line.cues), "")
        if runs := [guard for guard in map(Guard, usable(line.guards)) if guard.kind == RUN]:
            self._command.text = f"{runs[0].target} {runs[0].rest}".replace("*", "").strip()
            self.queries = [self._command, *(query for query in self.queries if query is not self._command)]

    def hints(self) -> Iterable[tuple[str, str]]:
        yield self.context.key(Command.SEARCH), "type another task"

    def heading(self, width: int) -> list[Text]:
        label = "An agent is told" if self._delivery.readers.found else "Once connected, an agent is told"
        return [rule(Text(label, "key"), EMPTY, width)]

    def sheet(self, width: int) -> Sheet:
        # Most agents get the same, so each different answer is shown once, under all their names.
        answers: list[tuple[list[Reader], list[Text]]] = []
        for reader in self._delivery.readers:
            lines = self._answer(reader, width)
            if answers and answers[-1][1] == lines:
                answers[-1][0].append(reader)
            else:
                answers.append(([reader], lines))
        prose = Prose(width)
        if self._command.text.strip():
            self._say_what_stops(prose)
        for alike, lines in answers:
            if len(answers) > 1:
                prose.gap()
                prose.add(titles(alike), "title")
            prose.lines += lines
        if self.line and (advice := self.context.opened.advice.get(self.line)) and advice.reach.crowding:
            prose.gap()
            prose.add(advice.reach.crowding, "muted")
        return Sheet.of(prose.lines)

    @property
    def _as_accepted(self) -> Line | None:
        """Returns the lesson as accepting would store it, if it is a proposal."""
        opened = self.context.opened
        return (
            opened.advice.as_stored(self.line)
            if self.line and opened.snapshot.is_pending(self.line)
            else None
        )

    def _say_what_stops(self, prose: Prose) -> None:
        snapshot = self.context.opened.snapshot
        picks = self._delivery.preview_command(snapshot, self._command.text, self._as_accepted).given.picks
        if not picks:
            prose.add("No guard stops the command.", "title")
        elif guarded_agents(self._delivery.readers.found):
            prose.add("The command is stopped, for this reason:", "title")
        else:
            prose.add("No agent here takes guards yet. One that did would be stopped:", "warn")
        for pick in picks:
            self._add_pick(prose, pick)
        prose.gap()

    def _answer(self, reader: Reader, width: int) -> list[Text]:
        """Returns the lines that show all that this reader gives, the lessons for any task included."""
        prose, snapshot, pending = Prose(width), self.context.opened.snapshot, self._as_accepted
        files, prompt = split_list([self._files.text]), self._prompt.text.strip()
        (picks, waiting), _ = self._delivery.preview(snapshot, reader, files, prompt, pending)
        if reader.briefs_at_start and (files or prompt):
            picks += self._delivery.preview(snapshot, reader, [], "", pending).given.picks
        elif reader.briefs_at_start:
            waiting = 0  # those that find no room at the start do not come later
        if self.line:
            self._say_whether_given(prose, self.line, picks, reader)
        elif not picks:
            prose.add("Nothing.", "muted")
        for tier, places in reader.places.items():
            if given := [pick for pick in picks if pick.tier is tier]:
                prose.gap()
                room = f" (room for {places})" if places else ""
                prose.add(f"For {_OCCASIONS[tier]}: {len(given)}{room}", "title")
            for pick in given:
                self._add_pick(prose, pick)
            if waiting and tier is Tier.FILES:
                prose.add(f"{waiting:,} more would come the next time.", "muted")
        return prose.lines

    def _say_whether_given(self, prose: Prose, line: Line, picks: Sequence[Pick], reader: Reader) -> None:
        """Writes whether the lesson is among the picks, and for what."""
        name = (
            "Once accepted, this lesson" if self.context.opened.snapshot.is_pending(line) else "This lesson"
        )
        if pick := next((pick for pick in picks if pick.line.id == line.id), None):
            prose.add(f"{name} is given to {_WHO_GETS_IT[pick.tier]}.")
        elif reader.tends_the_store and (replacing := self._delivery.rules.replacing(line)):
            prose.add(f"{name} is not given. The rule {replacing.path} stands in for it.", "warn")
        else:
            prose.add(f"{name} is not given to an agent with this prompt and these files.", "warn")

    def _add_pick(self, prose: Prose, pick: Pick) -> None:
        text = pick.text.removeprefix("- ")
        if self.line and pick.line.id == self.line.id:
            prose.add(text, prefix=Text("▸ ", "key"))
        else:
            prose.add(text, "muted" if self.line else "", prefix=Text("- ", "muted"))
