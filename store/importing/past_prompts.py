"""Reads what the person has typed to an agent as a source of lessons, for `import --sessions`."""

from collections.abc import Mapping, Sequence, Set
from pathlib import Path

from proposals_tui.model.files.table import SHARED
from proposals_tui.model.records.clock import day
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import counted, shortened
from proposals_tui.model.result import Result
from proposals_tui.store.agents.installed import name_of
from proposals_tui.store.agents.known import agent_named
from proposals_tui.store.agents.prompt_history import TypedPrompt
from proposals_tui.store.commit.workspace import Workspace
from proposals_tui.store.importing.already_read import AlreadyRead, key_of
from proposals_tui.store.importing.kept_quotes import KeptQuotes
from proposals_tui.store.importing.pieces import Piece
from proposals_tui.store.importing.quotes import Quote
from proposals_tui.store.importing.source import Source

_MOST_QUOTES_KEPT = 5
# A quote is shown with what stands around it, since a "don't" just before it would turn its sense.
_AROUND_A_QUOTE = 100
_LONGEST_KEPT = 500


class PastPrompts(Source):
    noun = "prompt"
    task_file = "prompts.md"
    heading = "Prompts"
    room = 200_000
    is_private = True

    def __init__(self, files: Workspace, agent_name: str) -> None:
        """Reads what was typed in this project and its worktrees, and keeps what has not been sent yet."""
        self._files = files
        self._agent = agent_named(agent_name)
        self._sent = AlreadyRead(files, "sent_prompts.json")
        typed = self._agent.typed_prompts(_checkouts(files))
        sent = self._sent.keys()
        by_key = {_key_of(prompt): prompt for prompt in typed}
        self._prompts = {key: prompt for key, prompt in by_key.items() if key not in sent}
        self.pieces = [Piece(key, prompt.text) for key, prompt in self._prompts.items()]
        sessions = dict.fromkeys(prompt.session for prompt in self._prompts.values())
        self._session_numbers = {session: number for number, session in enumerate(sessions, 1)}
        self.said = Result()
        if not typed:
            self.said.notes.append(
                f"{self._agent.title}'s history has no prompts from this project. It can lack "
                f"{self._agent.history_lacks}, and prompts from another machine or before the folder moved."
            )
        elif not self.pieces:
            self.said.notes.append(f"You have typed nothing new to {self._agent.title} here since last time.")

    def row(self, piece: Piece) -> Record:
        prompt = self._prompts[piece.key]
        return {
            "day": day(prompt.time or None),
            "session": self._session_numbers[prompt.session],
            "text": piece.text,
        }

    def evidence(self, quotes: Sequence[Quote]) -> str:
        prompts = {self._prompts[quote.piece.key] for quote in quotes}
        sessions = {prompt.session for prompt in prompts}
        latest = max(prompt.time for prompt in prompts)
        how_often = f"{counted(len(prompts), 'prompt')} of {counted(len(sessions), 'session')}"
        return (
            f"From past prompts to {self._agent.title}. Said in {how_often}, last on {day(latest or None)}."
        )

    def remember(self, read: Set[str], lessons: Mapping[Line, Sequence[Quote]]) -> None:
        """Keeps each lesson's quotes in the private folder, and notes which prompts have been sent."""
        if lessons:
            snapshot = self._files.read()
            known_ids = {id_ for role in SHARED for id_ in snapshot.tables[role].by_id}
            quotes_by_id = {line.id: _to_show(quotes) for line, quotes in lessons.items()}
            KeptQuotes(self._files.folder).keep(quotes_by_id, known_ids)
        if read:
            self._sent.add(read, [line.id for line in lessons])


def _checkouts(files: Workspace) -> list[Path]:
    """Returns the project's folder in the main checkout and in each worktree."""
    folders = [files.root, *files.worktrees.linked()]
    if files.worktrees.main:
        folders.append(files.worktrees.main)
    return folders


def _key_of(prompt: TypedPrompt) -> str:
    """Returns a hash that tells the prompt from the same words typed at another time."""
    return key_of(f"{prompt.session}\n{prompt.time}\n{prompt.text}")


def _to_show(quotes: Sequence[Quote]) -> list[str]:
    texts = dict.fromkeys(shortened(quote.in_context(_AROUND_A_QUOTE), _LONGEST_KEPT) for quote in quotes)
    return list(texts)[:_MOST_QUOTES_KEPT]


def reader_of(agent_name: str, setting: str | list[str] | None) -> tuple[str | list[str], bool]:
    """Returns who reads the prompts that were typed to an agent, and whether that is another program.

    It is the one that the setting `second_opinion` names, or else that agent itself.
    """
    reader = setting or agent_name
    return reader, name_of(reader).lower() != agent_name
