"""Keeps the projects that have been open in this window, and offers the choice of another."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from proposals_tui.model.codes import Via
from proposals_tui.model.records.filters import Filter
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.open_project import OpenProject
from proposals_tui.tui.window.bars import YOUR_OWN, short_path


class Projects:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self.opened: dict[Path, OpenProject] = {}
        self.throwaway = ExitStack()  # deletes the demo

    def open(self, project: Project, filters: Filter, *, demo: bool = False) -> OpenProject:
        """Returns the open project. The filters apply only when it is opened for the first time."""
        if project.root not in self.opened:
            opened = OpenProject(project, demo=demo)
            self.opened[project.root] = opened
            review = opened.review
            review.type = filters.type
            review.order = self._settings.order
            review.threshold = self._settings.threshold
            if filters.min_confidence is not None:
                review.threshold = filters.min_confidence
            review.start(opened.snapshot, filters.wave)
        return self.opened[project.root]

    def _open_demo(self) -> OpenProject:
        from proposals_tui.store.demo.shop import demo_project

        for opened in self.opened.values():
            if opened.demo:
                return opened
        root = self.throwaway.enter_context(demo_project())
        return self.open(Project.of_demo(root, via=Via.TUI), Filter(), demo=True)

    def picker(self, context: Context, switch: Callable[[OpenProject], Reply]) -> Reply:
        """Returns a list of the worktrees, the recent projects and the demo, to switch to one."""
        from proposals_tui.tui.dialogs.picker import Choice, Picker

        here = context.opened
        worktrees = here.project.worktrees.with_own_queue()
        if here.project.here is not here.project:  # its copy may need repair after a merge
            worktrees.append(here.project.here.root)
        remarks: dict[Path | None, str] = dict.fromkeys(worktrees, "worktree · ")
        remarks |= {here.main_checkout: "main checkout · ", here.project.root: "open · "}

        def choose(project: Project, *, demo: bool = False) -> Reply:
            return switch(self.open(project, Filter(), demo=demo))

        def choice(root: Path) -> Choice:
            project = Project(root, via=Via.TUI)
            pending = "empty"
            if project.exists():
                pending = f"{len(project.read().pending)} pending"
            name = f"{root.name}  {short_path(root.parent)}"
            return Choice(name, remarks.get(root, "") + pending, partial(choose, project))

        roots = dict.fromkeys([*worktrees, *context.remembered.recent_projects])
        open_one_last = sorted(roots, key=lambda root: root == here.project.root)
        choices = [choice(root) for root in open_one_last]
        mine = here.project.mine
        if mine.exists():
            waiting = len(mine.read().pending)
            opening = partial(choose, mine, demo=here.demo)
            own = Choice(f"{YOUR_OWN} lessons", f"{waiting} pending", opening)
            choices.insert(0 if waiting and mine is not here.project else len(choices), own)
        demo = Choice("The demo", "throwaway", lambda: switch(self._open_demo()))
        return Picker(context, "Projects", [*choices, demo])
