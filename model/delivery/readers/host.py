"""The host as a reader: it gives each agent a few lines, cut short, chosen by the agent's files."""

from types import MappingProxyType

from proposals_tui.model.delivery.host.reach_losses import reach_losses
from proposals_tui.model.delivery.host.selection import FILES_PLACES, GENERAL_PLACES, Tier
from proposals_tui.model.delivery.reach import Reach, ReachStatus
from proposals_tui.model.delivery.readers.reader import Given, Prospect, Reader, Task
from proposals_tui.model.delivery.readers.stock import Stock
from proposals_tui.model.records.agent_line import (
    agent_line,
    cut_position,
    has_delimiter,
    room_for_insight,
)
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

_IN_SHORT = {
    ReachStatus.RULE: "as a rule",
    ReachStatus.NEVER: "never",
    ReachStatus.FILES: "for its files",
    ReachStatus.GENERAL: "to most agents",
    ReachStatus.BY_TASK: "rarely",
}


class Host(Reader):
    name = "host"
    title = "The host"
    loads_rules = True
    follows_globs = False
    places = MappingProxyType({Tier.FILES: FILES_PLACES, Tier.GENERAL: GENERAL_PLACES})
    briefs_at_start = False
    counts_deliveries = False
    tends_the_store = True

    def text(self, line: Line) -> str | None:
        return agent_line(line.record)

    def gives_insight(self, line: Line) -> bool:
        return line.has_insight

    def cut(self, record: Record) -> int | None:
        return cut_position(record)

    def room(self, record: Record) -> int | None:
        return room_for_insight(record)

    def gives(self, stock: Stock, task: Task, added: Line | None = None) -> Given:
        return Given(stock.pool.select(task.files, task.prompt, added))

    def reach(self, stock: Stock, prospect: Prospect) -> Reach:
        line = prospect.line
        if stock.holds(line):
            reach = stock.pool.reach(line)
        else:
            reach = stock.pool.reach_if_stored(line, without=prospect.in_place_of)
        if reach.status is ReachStatus.FILES and set(line.paths) <= set(prospect.missing_paths):
            message = "Agents will rarely get it: the project has none of its files."
            return reach._replace(message=message, is_rare=True, in_short="rarely")
        in_short = _IN_SHORT[reach.status]
        if reach.status is ReachStatus.NEVER:
            in_short += f", since {reach.message.partition(': ')[2].removesuffix('.')}"
        elif not (reach.is_rare or reach.rule) and self.cut(line.record) is not None:
            in_short = f"cut short, {in_short}"
        return reach._replace(in_short=in_short)

    def objection(self, line: Line) -> str | None:
        if has_delimiter(line.record):
            return "its text has a tag that session-orchestrator refuses"
        return super().objection(line)

    def is_tied(self, line: Line) -> bool:
        return bool(line.paths)

    def losses(self, before: Stock, after: Stock) -> list[str]:
        return [loss.message for loss in reach_losses(before.pool, after.pool)]
