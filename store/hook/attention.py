"""What the person sees as a session starts, if anything needs their attention."""

from __future__ import annotations

from proposals_tui.model.records.series import series
from proposals_tui.store.agents.known import agent_named

TYPE_CHECKING = False
if TYPE_CHECKING:
    from proposals_tui.store.hook.shelf import Shelf
    from proposals_tui.store.hook.shelves import Shelves
    from proposals_tui.store.host.place import Place

TOO_MANY_PENDING = 30
EXPIRING_DAYS = 14  # as in model.records.status, which takes too long to import
_DAYS_TO_MENTION_EXPIRED = 30
_DAY = 86_400


def sentence(shelf: Shelf, unreached: int, now: float) -> str:
    """Returns the sentence, which is empty when all is well. `unreached` lessons don't fit the start."""
    live = len(shelf.live_ids(now))
    expiring = live - len(shelf.live_ids(now + EXPIRING_DAYS * _DAY))
    within = f"within {EXPIRING_DAYS} days"
    facts = [
        _counted(shelf.pending, "proposal waits for your review", "proposals wait for your review"),
        _counted(len(shelf.disputed), "lesson is disputed", "lessons are disputed"),
        _counted(len(shelf.all_doubts()), "lesson is in doubt", "lessons are in doubt"),
        _counted(expiring, f"lesson expires {within}", f"lessons expire {within}"),
        _counted(_expired(shelf, live, now), "lesson has expired", "lessons have expired"),
        _counted(
            unreached + shelf.count_never_given(now), "lesson reaches no agent", "lessons reach no agent"
        ),
        _exports(shelf.exports_behind()),
    ]
    told = series([fact for fact in facts if fact])
    if not told:
        return ""
    is_full = shelf.pending_from_agents >= TOO_MANY_PENDING
    pause = " Until then, agents are not invited to add more." if is_full else ""
    if shelf.is_own:
        return f"Of your own, {told}: run proposals-tui --mine.{pause}"
    return f"{told[0].upper()}{told[1:]}: run proposals-tui.{pause}"


def on_the_connection(agent_name: str, place: Place, shelves: Shelves, now: float) -> str:
    """Returns a sentence if there are guards, and the agent's connection is too old for them to act."""
    if not any(shelf.has_live_guards(now) for shelf in shelves.readable):
        return ""
    from proposals_tui.store.agents.config_edits import missing_events
    from proposals_tui.store.agents.config_file import hooked_events, project_config, read_config

    agent = agent_named(agent_name)
    configs = [project_config(one, file) for one in {place.root, place.here} for file in agent.config_files]
    if not any(hooked_events(config, agent.name) for config in configs):
        return ""
    missing = dict(missing_events([*configs, read_config(agent.users_config())], agent))
    if agent.call_event not in missing:
        return ""
    return f"{agent.title}'s connection needs updating for guards: run proposals-tui connect {agent.name}."


def _expired(shelf: Shelf, live: int, now: float) -> int:
    """Returns how many lessons have expired. After a month they are mentioned only if they are the most."""
    expired = shelf.size - live
    a_month_ago = now - _DAYS_TO_MENTION_EXPIRED * _DAY
    long_expired = shelf.size - len(shelf.live_ids(a_month_ago))
    if expired > live or expired > long_expired:
        return expired
    return 0


def _exports(names: list[str]) -> str:
    """Returns the clause which says that these files' exports are behind. It is empty for none."""
    printable = ["".join(filter(str.isprintable, name)) for name in names]
    if not printable:
        return ""
    if len(printable) == 1:
        return f"the export in {printable[0]} is behind"
    return f"the exports in {series(printable)} are behind"


def _counted(number: int, of_one: str, of_several: str) -> str:
    """Returns the number with the words that suit it. It is empty for 0."""
    if number == 0:
        return ""
    if number == 1:
        return f"1 {of_one}"
    return f"{number:,} {of_several}"
