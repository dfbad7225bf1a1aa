"""The one door to a project, for the screen, the commands and other programs."""

import os
from pathlib import Path
from typing import Self

from proposals_tui.model.codes import Via
from proposals_tui.store.disk.paths import find_root
from proposals_tui.store.facade.deciding import Deciding
from proposals_tui.store.facade.intake import Intake
from proposals_tui.store.facade.judging import Judging
from proposals_tui.store.facade.queries import Queries
from proposals_tui.store.facade.repairing import Repairing
from proposals_tui.store.facade.undoing import Undoing
from proposals_tui.store.facade.upkeep import Upkeep


class Project(Queries, Deciding, Intake, Judging, Upkeep, Undoing, Repairing):
    """A folder that holds `.orchestrator/`, with a method for each action and each question.

    The members in docs/python.md are public. The others are for the screen and the commands, and may change.
    """

    @classmethod
    def find(cls, start: str | os.PathLike[str] = ".", *, via: Via = Via.API) -> Self:
        """The nearest project at or above `start`, stopping at the top of a git checkout."""
        return cls(find_root(Path(start).resolve()), via=via)
