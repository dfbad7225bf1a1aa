"""Starting the screen, and leaving the terminal as it was, with a summary."""

import sys

from proposals_tui.model.records.filters import Filter
from proposals_tui.model.records.text import visible
from proposals_tui.store import Project
from proposals_tui.tui.app import ReviewApp
from proposals_tui.tui.preferences import load_preferences

_SAVE_TITLE, _RESTORE_TITLE = "\x1b[22;2t", "\x1b[23;2t"


def run_screen(project: Project, filters: Filter, *, demo: bool) -> int:
    """Returns the exit code."""
    app = ReviewApp(project, *load_preferences(), filters, demo=demo)
    with app.projects.throwaway:
        print(_SAVE_TITLE, end="", file=sys.stderr, flush=True)
        app.run()
        print(_RESTORE_TITLE, end="", file=sys.stderr)
        summary = [opened.summary() for opened in app.projects.opened.values()]
        summary += [f"Unsaved draft: {draft}" for draft in app.context.editor_drafts.values()]
        print("\n".join(map(visible, summary)), file=sys.stderr)
    return app.return_code or 0
