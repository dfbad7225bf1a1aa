"""A request on many records, carried out in a thread so that the screen can show progress and stop it."""

import asyncio

from proposals_tui.model.result import Result
from proposals_tui.store import Project
from proposals_tui.tui.state.open_project import attempt
from proposals_tui.tui.state.replies import Request


class Job:
    """Runs one request in a thread.

    Meanwhile the screen neither polls nor advises. Only the count of problems may overlap it.
    """

    def __init__(self, project: Project, request: Request) -> None:
        self._project, self._request = project, request
        self.progress = 0, len(request.targets)
        self.is_stopping = False

    def stop(self) -> None:
        self.is_stopping = True

    async def run(self, *, dry_run: bool) -> Result:
        with self._project.files.reporting(self._report):
            return await asyncio.to_thread(attempt, self._request, dry_run=dry_run)

    def _report(self, done: int, total: int) -> bool:
        self.progress = done, total
        return not self.is_stopping
