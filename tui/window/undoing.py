"""Undoes the latest change, whichever page is open."""

from collections.abc import Sequence
from typing import Any

from proposals_tui.model.files.action import Action
from proposals_tui.model.files.edits import Recorded
from proposals_tui.model.result import Result
from proposals_tui.store import StoreError
from proposals_tui.tui.pages.page import Page
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.replies import Message, Request, refusal


def undo_request(context: Context, page: Page[Any]) -> Request | Message:
    """Returns a request to undo the latest change. It asks first if that was made outside this window."""
    project = context.opened.project
    try:
        project.files.begin()
        targets = project.changes.latest_changes()
    except StoreError as error:
        return refusal(str(error))
    if not targets:
        return Message("Nothing to undo.")

    def then(result: Result) -> None:
        context.opened.review.go_to(result.done[0])
        if any(target.change.action is Action.KEEP_WARNING for target in targets):
            context.opened.reread_kept()
        page.follow(ours=True)
        page.listing.point_at(result.done[0])

    request = Request(
        "Undo",
        _what_was_undone(targets),
        project.changes.undoing(targets),
        targets,
        "lesson",
        then=then,
        label=lambda target: f"· {project.changes.describe(target)}",
    )
    if project.changes.is_own(targets[0]):
        return request
    return request._replace(ask=True, why="This was done outside this window:")


def _what_was_undone(targets: Sequence[Recorded]) -> str:
    """Returns the message for a batch, with {} for its count. It names the action if there is only one."""
    actions = {target.change.action for target in targets}
    if len(actions) > 1:
        return "Undid the changes to {}."
    return f"Undid {targets[0].change.action.noun} of {{}}."
