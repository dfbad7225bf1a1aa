"""Starting the screen, and leaving the terminal as it was, with a summary."""

import sys
import threading
from contextlib import suppress

from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.text import visible
from proposals_tui.store import Project
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.input.driver import Ended
from proposals_tui.tui.preferences import load_preferences

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


def run_screen(project: Project, filters: Filter, *, demo: bool, popup: bool) -> int:
    """Runs the screen until it is left, and returns the exit code."""
    app = ReviewApp(project, *load_preferences(), filters, demo=demo, popup=popup)
    crashes: list[threading.ExceptHookArgs] = []

    def end_after(crash: threading.ExceptHookArgs) -> None:
        crashes.append(crash)
        app.post_message(Ended(1))

    threading.excepthook = end_after
    with app.projects.throwaway:
        print(_SAVE_TITLE, end="", file=sys.stderr, flush=True)
        try:
            app.run()
        finally:
            if app.context.asking:
                app.context.asking.end()
        for crash in crashes:
            threading.__excepthook__(crash)
        summary = []
        for opened in app.projects.opened.values():
            summary.append(opened.summary())
            if not opened.demo:
                summary += _exports_behind(opened.project)
        summary += [f"Unsaved draft: {draft.path}" for draft in app.context.editor_drafts.values()]
        with suppress(OSError):  # the terminal has closed
            print(_RESTORE_TITLE + "\n".join(map(visible, summary)), file=sys.stderr)
    if crashes or app.return_code is None:  # after some crashes Textual has no code at all
        return 1
    return app.return_code


def _exports_behind(project: Project) -> list[str]:
    """Returns a sentence for each file whose exported block no longer matches the learnings."""
    return [
        f"{file.name} is behind the learnings. To update it, run this in that folder: {file.command}"
        for file in project.exporting().behind()
    ]
