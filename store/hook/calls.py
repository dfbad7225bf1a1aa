"""What a tool's call would do to the project, in the terms that guards are about."""

from __future__ import annotations

import os

from proposals_tui.model.delivery.guarding import Call
from proposals_tui.model.delivery.shell.commands import commands_in
from proposals_tui.model.delivery.shell.writing import writes_of
from proposals_tui.store.hook.guard_index import content_of
from proposals_tui.store.hook.opened import Listings, folder_of, within

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from proposals_tui.model.delivery.writes import Write
    from proposals_tui.store.host.place import Place

_MOST_WRITES = 200


def call_of(command_line: str, writes: Sequence[Write], cwd: str, place: Place) -> Call:
    """Returns the call that runs this command line, or that makes these writes, in the folder `cwd`."""
    cwd = os.path.realpath(cwd)
    commands = commands_in(command_line)
    disk = Listings()
    written = [(os.path.join(cwd, write.path), write) for write in writes]
    for command in commands:
        for write in writes_of(command)[: max(0, _MOST_WRITES - len(written))]:
            expands = write.path not in command.literal
            paths = disk.paths_for(write.path, folder_of(command, cwd), expands=expands)
            # Where a variable leads is not known, and it is often out of the project.
            written += [(path, write) for path in paths if "/$" not in path.removeprefix(cwd)]
    changes = []
    for path, write in written[:_MOST_WRITES]:
        for file in within(place, [path]):
            changes.append((file, *write.before_and_after(content_of(path))))
    return Call(commands, changes)
