"""Making one plain sentence of what a failed agent printed."""

import json
import re

from proposals_tui.model.records.text import shortened
from proposals_tui.model.safety.secrets import mask

_MOST_CHARACTERS = 200
_LAST_CHARACTERS_READ = 8000
_LAST_LINES_READ = 30
_TERMINAL_CODE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07\x1b]*(?:\x07|\x1b\\)?|[\0-\x08\x0b-\x1f\x7f-\x9f]"
)
_MESSAGE_IN_JSON = re.compile(r'"(?:message|detail|error)":\s*("(?:[^"\\\n]|\\.)+")')
_JSON_BEGINS = re.compile(r'\[?\s?\{\s*(?:"|\}|$)|\[\s*(?:"|\]|$)')
_LINE_OF_JSON_OR_A_TRACE = re.compile(r'\s*(?:"[^"]*":|[\]}],?\s*$)|\s+at ')
_NAMES_AN_ERROR = re.compile(r"(?i)\W*\w*error\b")


def plain_cause(printed: str) -> str:
    """Returns the cause in the agent's own words, which tell a missing login from a rate limit.

    It is one short line without JSON, colour codes or secrets. It is empty if the agent gave no words.
    """
    ending = mask(_without_codes(printed))[-_LAST_CHARACTERS_READ:]
    text = _without_codes(_innermost_message(ending))
    lines = []
    for line in text.split("\n")[-_LAST_LINES_READ:]:
        words = _JSON_BEGINS.split(line, maxsplit=1)[0].strip(" :\t")
        if words and not _LINE_OF_JSON_OR_A_TRACE.match(line):
            lines.append(words)
    if not lines:
        return ""
    errors = [line for line in lines if _NAMES_AN_ERROR.match(line)]
    cause = " ".join(mask((errors or lines)[-1]).split())
    if len(cause) > _MOST_CHARACTERS:
        cause = cause.partition(". ")[0]
    return shortened(cause, _MOST_CHARACTERS).rstrip(".")


def _without_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text)


def _innermost_message(text: str) -> str:
    """Returns the last message of any JSON in the text. A service's error often lies within the agent's."""
    while messages := _MESSAGE_IN_JSON.findall(text):
        try:
            text = json.loads(messages[-1], strict=False)
        except ValueError:
            text = messages[-1].strip('"')
    return text
