"""Builds the menu that connects an agent and finds lessons. The likeliest next step comes first."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from proposals_tui.model.records.text import counted
from proposals_tui.model.result import Result
from proposals_tui.store.agents.agent import Agent
from proposals_tui.store.agents.installed import program_named
from proposals_tui.store.agents.known import AGENT_NAMES, agent_named, known_agents
from proposals_tui.store.importing.memory import memory_folders
from proposals_tui.store.importing.usual_places import usual_places
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.dialogs.menu import Menu, Option
from proposals_tui.tui.dialogs.notes_path import NotesPath
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.pages.finding_lessons import distil, learn_from_prompts
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.finding import how_to_review
from proposals_tui.tui.state.replies import Request
from proposals_tui.tui.widgets.drawing import Prose

_MEMORY = "Claude Code's memory of this project"
_ASKS_FIRST = "You first see how much is sent, and to whom."
_IMPORTING = "Queues the notes for review as they are written. Nothing is sent, and no original is changed."
_DISTILLING = f"Your agent reads long notes, and drafts short lessons for you to review. {_ASKS_FIRST}"


class SettingUp:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._project = context.opened.project
        self._connected = self._project.connected()
        self._installed = [name for name in AGENT_NAMES if program_named(name)]
        self._has_memory = bool(memory_folders(self._project.intake.destination().root))

    def menu(self) -> Menu:
        updates = [self._update(name) for name in self._project.outdated()]
        unconnected = [name for name in AGENT_NAMES if name not in self._connected]
        likely = [name for name in unconnected if name in self._installed or not self._installed]
        unlikely = [name for name in unconnected if name not in likely]
        connections = [self._connect(name) for name in likely]
        lessons = [*self._asking_options(), *self._import_options()]
        others = [*lessons, *connections] if self._connected else [*connections, *lessons]
        options = [*updates, *self._new_notes(), *others]
        if unlikely:
            options.append(self._connect_another(unlikely))
        return Menu(self._context, "Set up", options)

    # Connecting.

    def _agent(self, name: str) -> Agent:
        return agent_named(name).for_user() if self._project.is_mine else agent_named(name)

    def _connect(self, name: str) -> Option:
        agent = self._agent(name)
        added = "hooks"
        if agent.permission_rules([]):
            added += ", and rules that let it propose but make it ask before it decides,"
        lessons = "your own lessons in every folder" if agent.is_for_user else "the lessons that you accept"
        where = "" if agent.is_for_user else f" in {self._project.root}"
        scope = " --mine" if agent.is_for_user else ""
        describe = _saying(
            f"{agent.title} then gets {lessons}, and can propose more. "
            f"This adds {added} to {agent.config_file}{where}.",
            f"`proposals-tui connect {name}{scope} --remove` takes them out.",
        )
        return Option(f"Connect {agent.title}", describe, self._connecting(name))

    def _update(self, name: str) -> Option:
        agent = self._agent(name)
        describe = _saying(
            f"{agent.title}'s connection lacks some of this release's hooks or rules, so it may miss "
            f"lessons. This adds them to {agent.config_file}."
        )
        return Option(f"Update {agent.title}'s connection", describe, self._connecting(name))

    def _connect_another(self, names: Sequence[str]) -> Option:
        titles = ", ".join(agent_named(name).title for name in names)
        options = [self._connect(name) for name in names]
        describe = _saying("These were not found on your PATH, but can be connected all the same.")
        return Option(
            f"Connect another: {titles}…", describe, partial(Menu, self._context, "Connect", options)
        )

    def _connecting(self, name: str) -> Request:
        opened = self._context.opened

        def then(result: Result) -> None:
            self._project.advice.notice_changes()
            opened.advice.follow(opened.snapshot)
            if not (opened.snapshot.pending or opened.snapshot.learnings.records):
                result.notes.append(f"Next, {self._context.key(Command.SET_UP)} finds your first lessons.")

        return Request("Connect", "", self._project.connect, [name], then=then)

    # Finding lessons.

    def _new_notes(self) -> list[Option]:
        """Returns the choice that the notice of new notes offers, while there is such a notice."""
        count = self._context.opened.health.notes
        if not count or self._context.asking:
            return []
        title = f"Find the lessons in Claude's {counted(count, 'new note')}"
        return [Option(title, _saying(_DISTILLING), partial(distil, self._context, []))]

    def _asking_options(self) -> list[Option]:
        """Returns the ways that ask an agent. Only one can be asked at a time."""
        asking = self._context.asking
        if asking:
            describe = _saying(f"{asking.doing}. Lessons can be searched for once that is over.")
            return [Option("Stop asking", describe, asking.stop)]
        distilling = partial(self._choose_notes, "Distil", _DISTILLING, partial(distil, self._context))
        return [
            *map(self._past_prompts, self._agents_with_prompts()),
            Option("Distil notes into short lessons…", _saying(_DISTILLING, self._found()), distilling),
        ]

    def _agents_with_prompts(self) -> list[str]:
        """Returns the agents that keep prompts and are connected or installed, or else all that keep them."""
        if self._project.is_mine:
            return []  # prompts are typed in a project
        keeping = [agent.name for agent in known_agents() if agent.keeps_prompts]
        in_use = [name for name in dict.fromkeys(self._connected + self._installed) if name in keeping]
        return in_use or keeping

    def _past_prompts(self, name: str) -> Option:
        title = agent_named(name).title
        describe = _saying(
            f"Your agent reads what you have typed to {title} in this project, and drafts a lesson for each "
            f"correction that you should not have to repeat. {_ASKS_FIRST}"
        )
        start = partial(learn_from_prompts, self._context, name)
        return Option(f"Find lessons in past prompts to {title}", describe, start)

    def _import_options(self) -> list[Option]:
        choosing = partial(self._choose_notes, "Import", _IMPORTING, self._importing)
        options = [Option("Import notes as they are…", _saying(_IMPORTING, self._found()), choosing)]
        if self._has_memory:
            options.insert(0, Option(f"Import {_MEMORY}", _saying(_IMPORTING), self._importing([])))
        return options

    def _importing(self, paths: Sequence[Path]) -> Request:
        def run(*, dry_run: bool) -> Result:
            return self._project.import_notes(*paths, dry_run=dry_run)

        def then(result: Result) -> str:
            self._context.opened.review.go_to(result.done[0])
            ask = self._context.key(Command.OPINION)
            return f"{how_to_review(self._context.key)} {ask} asks your agent where each belongs."

        return Request("Import", "Imported {}.", run, [], "note", then=then)

    def _found(self) -> str:
        """Returns a sentence on which notes this project plainly has."""
        places = usual_places(self._project.root)
        if self._has_memory:
            places.insert(0, "Claude Code's memory")
        if not places:
            return "No notes were found in the usual places, so you type their path."
        return f"Found here: {', '.join(places)}."

    def _choose_notes(self, verb: str, what_happens: str, use: Callable[[list[Path]], Reply]) -> Reply:
        """Returns a menu of the notes that the project plainly has, or else asks for a path."""
        root, describe = self._project.root, _saying(what_happens)
        typing = partial(NotesPath, self._context, f"{verb} notes", lambda path: use([path]))
        options = [Option(place, describe, partial(use, [root / place])) for place in usual_places(root)]
        if self._has_memory:
            options.insert(0, Option(_MEMORY, describe, partial(use, [])))
        if not options:
            return typing()
        options.append(Option("Another file or folder…", describe, typing))
        return Menu(self._context, f"{verb} which notes?", options)


def _saying(*sentences: str) -> Callable[[Prose], None]:
    return lambda prose: prose.add(" ".join(sentences))
