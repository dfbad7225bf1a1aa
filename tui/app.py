"""The app: takes keys one at a time, and keeps the screen in step with the disk."""

import asyncio
import os
import signal
from collections.abc import Callable
from functools import partial
from typing import Any

from textual import events
from textual.app import App, SuspendNotSupported

from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.text import visible
from proposals_tui.model.result import Result
from proposals_tui.store import Project
from proposals_tui.store.user.settings import Settings
from proposals_tui.tui.background import Background
from proposals_tui.tui.dialogs.dialog import Dialog, Handler, Reply
from proposals_tui.tui.input.bindings import Keymap
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.input.driver import Ended, TerminalDriver
from proposals_tui.tui.input.keyboard import Arrived, Piece
from proposals_tui.tui.preferences import theme_in_force
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.job import Job
from proposals_tui.tui.state.open_project import OpenProject, attempt
from proposals_tui.tui.state.replies import Later, Message, Request
from proposals_tui.tui.widgets.canvas import Canvas
from proposals_tui.tui.widgets.theme import THEMES, styles_for
from proposals_tui.tui.window.keys import DialogSlot, KeyTaker
from proposals_tui.tui.window.main_screen import MainScreen
from proposals_tui.tui.window.notification import notification
from proposals_tui.tui.window.projects import Projects

_POLL_SECONDS = 0.25
_AGEING_SECONDS = 30
_PROGRESS_AFTER_SECONDS = 0.4
_POPUP_PAUSE_SECONDS = 1.0
_REDRAW_SECONDS = 0.1


class ReviewApp(App[None], inherit_bindings=False):
    CSS_PATH = "app.tcss"
    ENABLE_COMMAND_PALETTE = False  # ours takes its keys in order, and shows no markup
    ALLOW_SELECT = False

    def __init__(
        self,
        project: Project,
        settings: Settings,
        keymap: Keymap,
        filters: Filter,
        *,
        demo: bool = False,
        popup: bool = False,
    ) -> None:
        self._colour = not os.environ.get("NO_COLOR")
        if self._colour:
            super().__init__(TerminalDriver)
        else:
            super().__init__(TerminalDriver, ansi_color=True)
        self.animation_level = "none"
        self.projects = Projects(settings)
        self.context = Context(self.projects.open(project, filters, demo=demo), settings, keymap)
        self.context.suspended = self._suspended
        self.context.message = self._greet()
        handlers: dict[Command, Handler] = {
            Command.QUIT: self._leave,
            Command.THEME: self._choose_theme,
            Command.PROJECTS: lambda: self.projects.picker(self.context, self._switch_to),
        }
        self.main = MainScreen(self.context, handlers)
        self._job: Job | None = None
        self._taker = KeyTaker(self.context, lambda: self._front, self._respond)
        self._keys = self._taker.queue
        self._dialogs = DialogSlot(self, self._keys)
        self._background = Background(self.context, self.redraw, self._pressed_at)
        self._is_popup = popup
        if popup:
            self.context.message = Message("Keys are ignored until typing has paused for a second.", "accent")
        self._terminal_title = ""
        self._exit_code: int | None = None
        self._use_theme(theme_in_force(settings))
        self.stylesheet.set_variables(self.get_css_variables())
        self._styled_for = self.theme

    def get_default_screen(self) -> MainScreen:
        return self.main

    def on_ready(self) -> None:
        """Starts the keys, the polling and the background work, now that the first frame is drawn."""
        self.set_interval(_POLL_SECONDS, self._poll)
        self.set_interval(_AGEING_SECONDS, self.redraw)
        if self._is_popup:
            self._keys.typeahead.drop(_POPUP_PAUSE_SECONDS)
        self.run_worker(self._take_keys())
        self.run_worker(self._background.run())
        self._show_title()
        if not self.is_headless:
            leave = partial(self._leave, 128 + signal.SIGTERM)
            asyncio.get_running_loop().add_signal_handler(signal.SIGTERM, leave)
            self._leave_on_interrupt()
            signal.signal(signal.SIGCONT, partial(self._resume, signal.getsignal(signal.SIGCONT)))

    def _resume(self, restart: Any, *arguments: object) -> None:
        """Draws the screen again after Ctrl+Z and `fg`, which Textual would leave blank."""
        restart(*arguments)
        self._keys.typeahead.drop(_REDRAW_SECONDS)
        asyncio.get_running_loop().call_soon_threadsafe(partial(self.refresh, layout=True))

    def _leave_on_interrupt(self) -> None:
        if signal.getsignal(signal.SIGINT) is not signal.SIG_IGN:
            asyncio.get_running_loop().add_signal_handler(signal.SIGINT, self._leave)

    # Keys.

    async def on_event(self, event: events.Event) -> None:
        """Queues the keys and clicks that have arrived, and leaves all other events to Textual."""
        if isinstance(event, events.Key):
            event = Arrived([Piece.of(event)])
        if isinstance(event, Ended):
            self._leave(event.code)
        elif not isinstance(event, Arrived):
            await super().on_event(event)
        elif any(isinstance(one, Piece) and "ctrl+c" in one.keys for one in event.events):
            self._leave()
        else:
            if self._is_popup and event.longest_silence < _POPUP_PAUSE_SECONDS:
                # On a busy machine keys are read late, which would pass for a pause in typing.
                self._keys.typeahead.drop(_POPUP_PAUSE_SECONDS)
            for one in event.events:
                self._taker.receive(one)

    def _pressed_at(self) -> float:
        """Returns when the terminal last sent a key, even if that key has not been taken yet."""
        if isinstance(self._driver, TerminalDriver):
            return self._driver.pressed_at
        return 0.0

    @property
    def _front(self) -> Dialog | MainScreen:
        return self._dialogs.current or self.main

    async def _take_keys(self) -> None:
        while self._exit_code is None:
            await self._taker.take_one()
            await asyncio.sleep(0)  # a long burst must not keep signals and Ctrl+C waiting

    async def _respond(self, reply: Reply) -> None:
        """Does all that a key's reply asks for, so that the next key meets a settled screen."""
        if isinstance(reply, Later):
            async with self._background.paused():
                await asyncio.to_thread(reply.work)
            reply = reply.then()
        if isinstance(reply, Request):
            reply = await self._carry_out(reply)
        if isinstance(reply, Message):
            self.context.message = reply
            if reply.is_refusal:
                self._keys.typeahead.drop()
            if reply.rule:
                reply = self.main.offer_rule(reply.rule)
        self.context.message = self.context.opened.with_finished(self.context.message)
        self.main.page.follow(ours=True)
        if not isinstance(reply, Dialog):
            reply = None
        with self._background.giving_way():
            await self._dialogs.show(reply)
            await self.main.settle()
            self.redraw()
        if self._dialogs.current and not self._dialogs.current.is_ready:
            await self._dialogs.wait_for(self._dialogs.current, lambda: self._front.is_ready)
            await self._respond(None)

    async def _carry_out(self, request: Request) -> Message | Dialog:
        """Runs the request and returns what came of it. If it asks first, this returns its question."""
        if len(request.targets) > 1:
            result = await self._run_job(request)
        else:
            result = attempt(request, dry_run=request.ask)
        if request.ask and result.done and not result.was_stopped:
            from proposals_tui.tui.dialogs.confirm import Confirm

            return Confirm.of_plan(self.context, request, result)
        return self.context.opened.conclude(request, result)

    async def _run_job(self, request: Request) -> Result:
        """Runs a request on many records in a thread, and shows its progress if that takes a while."""
        self._job = job = Job(self.context.opened.project, request)
        async with self._background.paused():
            work = asyncio.create_task(job.run(dry_run=request.ask))
            await asyncio.wait([work], timeout=_PROGRESS_AFTER_SECONDS)
            if not work.done():
                from proposals_tui.tui.dialogs.progress import Progress

                progress = Progress(self.context, "Checking" if request.ask else request.verb, job)
                await self._dialogs.show(progress)
                await self._dialogs.wait_for(progress, work.done)
                progress.close()
        self._job = None
        if self._exit_code is not None:
            self._leave(self._exit_code)
        return work.result()

    def _leave(self, code: int = 0) -> None:
        self._exit_code = self._exit_code or self.return_code or code  # quitting hides no failure
        if self._job:
            self._job.stop()
        else:
            self.exit(return_code=self._exit_code)

    # Keeping in step.

    def redraw(self) -> None:
        self.main.redraw()
        if self._dialogs.current:
            self._dialogs.current.redraw()
        self._show_title()
        self._background.wake()

    def _poll(self) -> None:
        """Looks for changes on disk, and shows them."""
        if self._job:
            return
        news = self.context.opened.poll(self.context.message)
        if not news:
            return
        self.context.message = news.message or self.context.message
        self.main.page.follow(ours=False)
        if news.update and news.update.jumped:
            self._keys.typeahead.drop(margin=0)
        if news.update and news.update.arrived and self.context.settings.bell:
            self.bell()
        if news.notification and self.context.settings.notify and self._driver:
            self._driver.write(
                notification(f"{news.notification} in {self.context.opened.project.root.name}", os.environ)
            )
        self.redraw()

    def _show_title(self) -> None:
        opened = self.context.opened
        self.title = visible(
            f"{len(opened.snapshot.pending)} pending · {opened.project.root.name} · proposals-tui"
        )
        if self.title != self._terminal_title and self._driver:
            self._terminal_title = self.title
            self._driver.write(f"\x1b]2;{self.title}\x07")  # Textual has no public way to set it

    def _suspended(self, work: Callable[[], str]) -> str:
        """Hands the terminal to `work`, and returns its result. Meanwhile Ctrl+C is left to it too."""
        was_handled = asyncio.get_running_loop().remove_signal_handler(signal.SIGINT)
        try:
            with self.suspend():
                return work()
        except SuspendNotSupported:
            return work()
        finally:
            if was_handled:
                self._leave_on_interrupt()

    # What outlasts a project.

    def _use_theme(self, name: str) -> None:
        self.register_theme(THEMES[name])
        self.theme = name
        Canvas.named_styles = styles_for(THEMES[name], colour=self._colour)

    def refresh_css(self, animate: bool = True) -> None:
        """Restyles only for a new theme. Textual would else parse its CSS twice before the first frame."""
        if self._styled_for != self.theme:
            self._styled_for = self.theme
            super().refresh_css(animate)

    def _choose_theme(self) -> Reply:
        from proposals_tui.tui.dialogs.picker import Choice, Picker

        def choose(name: str) -> Reply:
            self._use_theme(name)
            self.context.remembered.keep_theme(name)
            if self.context.settings.theme:
                return Message("For this run only: the settings file names a theme.")
            return None

        choices = [Choice(name, "✓" if name == self.theme else "", partial(choose, name)) for name in THEMES]
        return Picker(self.context, "Theme", choices)

    def _greet(self) -> Message:
        """Remembers the open project as a recent one, and returns the first message for it."""
        opened, key = self.context.opened, self.context.key
        if opened.demo:
            harder = key(Command.RAISE_THRESHOLD)
            return Message(
                f"A throwaway demo. Decide on each, or press {harder} to hide the least confident."
            )
        self.context.remembered.keep_project(opened.project.root)
        greeting, opened.greeting = opened.greeting, Message()
        return greeting

    def _switch_to(self, opened: OpenProject) -> Message:
        self.context.opened = opened
        opened.poll()
        self.main.start_over()
        return self._greet()
