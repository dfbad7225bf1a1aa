"""Starts a search for lessons. It first says how much goes to whom, and waits for a yes."""

from collections.abc import Sequence
from pathlib import Path

from proposals_tui.store import StoreError
from proposals_tui.store.agents.installed import AGENTS, installed_agents, name_of, program_named
from proposals_tui.store.errors import explain
from proposals_tui.store.importing.notes import Notes
from proposals_tui.store.importing.past_prompts import PastPrompts, reader_of
from proposals_tui.store.importing.source import ALSO_SENT, Source
from proposals_tui.store.user.settings import settings_path
from proposals_tui.tui.dialogs.confirm import Confirm
from proposals_tui.tui.dialogs.dialog import Reply
from proposals_tui.tui.input.commands import Command
from proposals_tui.tui.state.context import Context
from proposals_tui.tui.state.finding import FindingProcess
from proposals_tui.tui.state.replies import Message, refusal


def learn_from_prompts(context: Context, typed_to: str) -> Reply:
    """Returns the question before `import --sessions`, or a message if there is nothing to send."""
    prompts = PastPrompts(context.opened.project.intake.destination(), typed_to)
    reader, is_another = reader_of(typed_to, context.settings.second_opinion)
    arguments = ["--sessions", typed_to]
    details = [f"You typed these to {name_of(typed_to)} in this project. Each is sent only once."]
    if is_another:
        arguments.append("--force")
        details.append(f"They go to another program, {name_of(reader)}, which second_opinion names.")
    details.append("Your words are shown beside each lesson, and never enter a shared file.")
    return _ask_first(context, prompts, reader, arguments, details)


def distil(context: Context, paths: Sequence[Path]) -> Reply:
    """Returns the question before `import --distil`. Without paths it is about Claude's memory."""
    reader = context.agent or _likeliest_agent(context)
    if not reader:
        other_way = f"or set second_opinion to a command in {settings_path()} and start again"
        return Message(f"Distilling needs one of {', '.join(AGENTS)}. Install one, {other_way}.", "warn")
    try:
        notes = Notes(context.opened.project.intake.destination(), paths)
    except StoreError as error:
        return refusal(str(error))
    details = [
        f"{name_of(reader)} reads the notes to their ends, and drafts short lessons for you to review."
    ]
    return _ask_first(context, notes, reader, ["--distil", *map(str, paths)], details)


def _likeliest_agent(context: Context) -> str | None:
    """Returns an installed agent, for a person who has not chosen one. A connected one comes first."""
    installed = installed_agents()
    for agent in context.opened.project.connected():
        if agent in installed:
            return agent
    return next(iter(installed), None)


def _ask_first(
    context: Context, source: Source, reader: str | list[str], arguments: list[str], details: list[str]
) -> Reply:
    if not source.pieces:
        reasons = [*(skip.message for skip in source.said.skipped), *source.said.notes]
        next_step = f"{context.key(Command.SET_UP)} offers other ways to find lessons."
        return Message(" ".join([*reasons, next_step]), "warn")
    name = name_of(reader)
    if isinstance(reader, str):
        if not program_named(reader):
            return Message(f"{name} is not installed. Put `{reader}` on PATH, and start again.", "warn")
        arguments = ["--agent", reader, *arguments]

    def start() -> Message:
        if context.asking:  # an opinion on new arrivals may have begun meanwhile
            return refusal(f"{context.asking.doing}. Try again when that is over.")
        try:
            context.asking = FindingProcess(context.opened, arguments, name, source.amount, context.key)
        except OSError as error:
            return refusal(f"Can't start asking: {explain(error)}.")
        return Message("This can take a few minutes. The keys work meanwhile.")

    calls = source.likely_calls
    if calls > 1:  # not in the title, which a narrow window cuts
        details = [f"This takes about {calls:,} calls.", *details]
    return Confirm(context, f"Send {source.amount} to {name}?", [" ".join(details), ALSO_SENT], start)
