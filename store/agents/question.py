"""The one path for asking the user's agent anything: start it, check its answer, and retry once."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, ClassVar, Self, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError

from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.safety.secrets import mask
from proposals_tui.store.agents.installed import name_of
from proposals_tui.store.agents.running import NoAnswer, answer_of

_FAILURES_TO_GIVE_UP = 3
_MOST_STARTS_TRIED = 4


def _close(schema: dict[str, Any]) -> None:
    """Agents that take a schema want every key required, no default, and no other key allowed."""
    schema.pop("description", None)
    schema["additionalProperties"] = False
    schema["required"] = list(schema["properties"])
    for field in schema["properties"].values():
        field.pop("default", None)


class Form(BaseModel):
    """The shape of an answer, or of a part of one. A key that has a default may be left out."""

    model_config = ConfigDict(json_schema_extra=_close)

    @classmethod
    def read(cls, entry: object) -> Self:
        """Returns the entry in this shape. Raises ValueError, naming its faults, if it has another."""
        if not isinstance(entry, dict):
            raise ValueError("it is not a JSON object")
        try:
            return cls.model_validate(entry)
        except ValidationError as error:
            faults = [f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors()[:3]]
            raise ValueError("; ".join(faults)) from None


class Question(ABC):
    """What one call asks, and what becomes of the answer."""

    form: ClassVar[type[Form]]  # of the whole answer. It has one key, which holds a list of entries

    @abstractmethod
    def prompt(self) -> str:
        """Returns the text to send. It is called again for the retry, which may ask for less."""

    @abstractmethod
    def take(self, entries: list[Any]) -> list[str]:
        """Keeps what is usable in the answer, and returns a line for each fault that is worth a retry."""

    def failure(self, agent: str, faults: list[str]) -> list[str]:
        """Returns the sentences for the person, when the retry has left these faults."""
        return [f"{agent} twice gave no usable answer: {faults[0]}."]


AnyQuestion = TypeVar("AnyQuestion", bound=Question)


def ask_each(
    agent: str | list[str], questions: Iterable[AnyQuestion], root: Path
) -> Iterator[tuple[AnyQuestion, list[str]]]:
    """Asks one question after another, and yields each with a sentence for whatever went wrong.

    When the agent has failed three times in a row, the rest are not asked.
    """
    failed_in_a_row = 0
    for question in questions:
        try:
            failures = _ask_twice(agent, question, root)
            failed_in_a_row = 0
        except NoAnswer as error:
            failures = [str(error)]
            failed_in_a_row += 1
        yield question, failures
        if failed_in_a_row == _FAILURES_TO_GIVE_UP:
            return


def _ask_twice(agent: str | list[str], question: Question, root: Path) -> list[str]:
    faults = _ask(agent, question, root, postscript="")
    if not faults:
        return []
    listed = "".join(f"- {fault}\n" for fault in faults)
    faults = _ask(agent, question, root, postscript=f"\n# Your last answer could not be used\n\n{listed}")
    if not faults:
        return []
    return question.failure(name_of(agent), faults)


def _ask(agent: str | list[str], question: Question, root: Path, postscript: str) -> list[str]:
    """Starts the agent once, and returns the faults of its answer."""
    [key] = question.form.model_fields
    schema = json.dumps(question.form.model_json_schema())
    answer = answer_of(agent, question.prompt() + postscript, root, schema)
    entries = _entries_in(answer, key)
    if entries is None:
        return [f'it holds no JSON object with a list of "{key}"']
    return question.take(entries)


def _entries_in(text: str, key: str) -> list[Any] | None:
    """Returns the list under this key in the last JSON object that has one.

    Models like to put prose or a code fence around their answer.
    """
    starts = [found.start() for found in re.finditer(rf'\{{\s*"{key}"', text)]
    last_first = starts[::-1][:_MOST_STARTS_TRIED]
    for start in [*last_first, text.find("{")]:
        with suppress(ValueError, RecursionError, LookupError, TypeError):
            answer, _ = json.JSONDecoder().raw_decode(text[start:])
            entries = answer[key]
            if isinstance(entries, list):
                return entries
    return None


def plain(text: str) -> str:
    """Returns an agent's text on one line, with its secrets masked and without hidden characters."""
    return " ".join(mask(strip_hidden(text)).split())


def from_root(path: str, root: Path) -> str:
    """Returns the path from the project's root. An agent's tools name files by their full paths."""
    return path.removeprefix(f"{root}/").removeprefix("./")
