"""The app: takes keys one at a time, and keeps the screen in step with the disk."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import ExitStack
from functools import partial
from pathlib import Path

from textual import events
from textual.app import App, SuspendNotSupported

from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.text import visible
from proposals_tui.store import Project
from proposals_tui.store.disk.paths import is_project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.background import Background
from proposals_tui.tui.dialogs.dialog import Dialog
from proposals_tui.tui.dialogs.picker import Choice, Picker
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.keyboard import TypeAhead, key_names
from proposals_tui.tui.preferences import theme_in_force
from proposals_tui.tui.state.context import Desk
from proposals_tui.tui.state.open_project import Sitting
from proposals_tui.tui.widgets.canvas import Canvas, Clicked
from proposals_tui.tui.widgets.fields import insert
from proposals_tui.tui.widgets.theme import THEMES, styles_for
from proposals_tui.tui.window.bars import short_path
from proposals_tui.tui.window.main_screen import MainScreen

_POLL_SECONDS = 0.25
_AGEING_SECONDS = 30


class ReviewApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours takes its keys in order, and shows no markup
    ALLOW_SELECT = False

    def __init__(
        self, project: Project, settings: Settings, keymap: Keymap, filters: Filter, *, demo: bool = False
    ) -> None:
        self._colour = not os.environ.get("NO_COLOR")
        super().__init__(ansi_color=None if self._colour else True)
        self.animation_level = "none"
        self.sittings: dict[Path, Sitting] = {}
        self.throwaway = ExitStack()
        self.desk = Desk(self._sit_at(project, settings, filters, demo), settings, keymap)
        self.desk.suspended = self._suspended
        self.main = MainScreen(self.desk)
        self._background = Background(self.desk, self.redraw)
        self._typeahead = TypeAhead()
        self._terminal_title = ""
        self._exit_asked = False
        self._arrive()
        self._use_theme(theme_in_force(settings))

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_ready(self) -> None:
        """The first frame is on the screen: all else starts now."""
        self.set_interval(_POLL_SECONDS, self._poll)
        self.set_interval(_AGEING_SECONDS, self._age)
        self.run_worker(self._background.run())
        self._show_title()
        if not self.is_headless:
            leave = partial(self.exit, return_code=128 + signal.SIGTERM)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, leave)

    # Keys. Each is carried out in full, here in the app's own queue, before the next is looked at.

    async def on_event(self, event: events.Event) -> None:
        if not isinstance(event, events.Key | events.Paste):
            return await super().on_event(event)
        if isinstance(event, events.Key) and event.key == "ctrl+c":
            return self.exit()
        if self._exit_asked or self._typeahead.drops(event.time):
            return None
        if isinstance(event, events.Key):
            for key in key_names(event, typing=bool(self._front.field), in_dialog=bool(self.desk.dialog)):
                await self._carry_out(self._front.press(key))
        elif field := self._front.field:
            insert(field, event.text)
            self._front.typed()
            self.redraw()
        return None

    async def on_clicked(self, click: Clicked) -> None:
        async def perform() -> None:
            self._front.perform(click.action, *click.arguments)

        await self._carry_out(perform())

    @property
    def _front(self) -> Dialog | MainScreen:
        return self.desk.dialog or self.main

    async def _carry_out(self, action: Awaitable[None]) -> None:
        sitting, refusals = self.desk.sitting, self.desk.sitting.refusals
        await action
        if isinstance(self.screen, Dialog) and self.screen is not self.desk.dialog:
            await self.pop_screen()
        if (dialog := self.desk.dialog) and self.screen is not dialog:
            await self.push_screen(dialog)
            dialog.set_focus(dialog.field)
        await self.main.settle()
        if sitting.refusals != refusals:
            self._typeahead.drop()
        self.redraw()
        self._background.give_way()

    # Keeping in step.

    def redraw(self) -> None:
        self.main.redraw()
        if self.desk.dialog:
            self.desk.dialog.redraw()
        self._show_title()
        self._background.wake()

    def _poll(self) -> None:
        changed, update = self.desk.sitting.poll()
        if update and update.jumped:
            self._typeahead.drop(margin=0)
        if update and update.arrived and self.desk.settings.bell:
            self.bell()
        if changed:
            self.redraw()

    def _age(self) -> None:
        self.desk.sitting.audit_is_due = True
        self.redraw()

    def _show_title(self) -> None:
        sitting = self.desk.sitting
        self.title = visible(
            f"{len(sitting.snapshot.pending)} pending · {sitting.project.root.name} · proposals-tui"
        )
        if self.title != self._terminal_title and self._driver:
            self._terminal_title = self.title
            self._driver.write(f"\x1b]2;{self.title}\x07")  # Textual has no public way to set it

    def _suspended(self, work: Callable[[], str]) -> str:
        try:
            with self.suspend():
                return work()
        except SuspendNotSupported:
            return work()

    # Actions that outlast a project.

    def do_quit(self) -> None:
        self._exit_asked = True
        self.exit()

    def _use_theme(self, name: str) -> None:
        self.register_theme(THEMES[name])
        self.theme = name
        Canvas.named_styles = styles_for(THEMES[name], colour=self._colour)

    def do_theme(self) -> None:
        def choose(name: str) -> None:
            self._use_theme(name)
            self.desk.remembered.keep_theme(name)
            if self.desk.settings.theme:
                self.desk.sitting.say("For this run only: the settings file names a theme.")

        choices = [Choice(name, "✓" * (name == self.theme), partial(choose, name)) for name in THEMES]
        self.desk.dialog = Picker(self.desk, "Theme", choices)

    def _sit_at(self, project: Project, settings: Settings, filters: Filter, demo: bool) -> Sitting:
        if project.root not in self.sittings:
            sitting = self.sittings[project.root] = Sitting(project, demo=demo)
            review = sitting.review
            review.type, review.order = filters.type, settings.order
            review.threshold = (
                settings.threshold if filters.min_confidence is None else filters.min_confidence
            )
            review.start(sitting.snapshot, filters.wave)
        return self.sittings[project.root]

    def _arrive(self) -> None:
        sitting = self.desk.sitting
        if sitting.demo:
            sitting.say(f"A throwaway demo. Try {self.desk.key('compare')} on a row with ≈ or =.", "accent")
        else:
            self.desk.remembered.keep_project(sitting.project.root)

    def _switch_to(self, root: Path, demo: bool = False) -> None:
        self.desk.sitting = self._sit_at(Project(root, via="tui"), self.desk.settings, Filter(), demo)
        self.desk.sitting.poll()
        self._arrive()
        self.main.start_over()

    def _open_demo(self) -> None:
        from proposals_tui.store.demo.shop import demo_project

        opened = next((root for root, sitting in self.sittings.items() if sitting.demo), None)
        self._switch_to(opened or self.throwaway.enter_context(demo_project()), demo=True)

    def do_projects(self) -> None:
        sitting = self.desk.sitting

        def choice(root: Path) -> Choice:
            remark = {sitting.main_checkout: "main checkout · ", sitting.project.root: "open · "}.get(
                root, ""
            )
            pending = (
                f"{remark}{len(Project(root).read().pending)} pending"
                if is_project(root)
                else f"{remark}empty"
            )
            return Choice(f"{root.name}  {short_path(root.parent)}", pending, partial(self._switch_to, root))

        roots = dict.fromkeys(filter(None, [sitting.main_checkout, *self.desk.remembered.recent_projects]))
        choices = [choice(root) for root in sorted(roots, key=sitting.project.root.__eq__)]
        self.desk.dialog = Picker(
            self.desk, "Projects", [*choices, Choice("The demo", "throwaway", self._open_demo)]
        )
