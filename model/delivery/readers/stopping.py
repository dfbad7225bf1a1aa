"""Which of a project's agents a record's guards stop, in words for the person."""

from collections.abc import Sequence

from proposals_tui.model.delivery.as_lesson import why_withheld
from proposals_tui.model.delivery.readers.connected import ConnectedAgent
from proposals_tui.model.delivery.readers.reader import Reader
from proposals_tui.model.delivery.readers.readers import titles
from proposals_tui.model.records.guards import before_it, usable
from proposals_tui.model.records.line import Line


def guarded_agents(readers: Sequence[Reader]) -> list[Reader]:
    """Returns the agents that run our hook before their tools."""
    return [reader for reader in readers if isinstance(reader, ConnectedAgent) and reader.can_stop]


def what_it_stops(line: Line, readers: Sequence[Reader], now: float) -> str:
    """Returns a sentence that names each of the record's guards, and says "Stops" only where that is true."""
    guards = usable(line.guards)
    if not guards:
        return ""
    when = before_it(guards)
    if why := why_withheld(line, now):
        return f"Would stop an agent {when}, but {why}."
    if agents := guarded_agents(readers):
        who = titles(agents) if len(agents) == 1 else f"each of {titles(agents)}"
        return f"Stops {who} {when}."
    if any(isinstance(reader, ConnectedAgent) for reader in readers):
        return f"Would stop an agent {when}, once its connection is updated."
    return f"Would stop an agent {when}, once one is connected."
