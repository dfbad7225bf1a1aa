"""Rules: learnings that the host has turned into files, which agents get whole instead of the line."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from proposals_tui.model.records.agent_line import HOST_SPACE, as_delivered
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

_BREAKS = "\n\r\u2028\u2029"
_TITLE = "# Auto-generated rule: "
_AFTER_INSIGHT = " ## Evidence "
_NO_INSIGHT = "(no insight recorded)"


class Rule(NamedTuple):
    """A rule file that holds one or more learnings.

    `text` has its whitespace folded. In a file that the host generated, it starts at the insight.
    """

    path: str
    ids: tuple[str, ...]  # of the learnings that it holds
    keys: tuple[str, ...]
    text: str
    is_generated: bool
    expires: float | None

    @property
    def is_shared(self) -> bool:
        """Says whether the file holds more than one learning."""
        return max(len(set(self.ids)), len(set(self.keys))) > 1

    @property
    def ending(self) -> str:
        """Returns the words that tell a person how to end this rule for one learning."""
        return "take that part out of the file" if self.is_shared else "delete that file"

    def has_expired(self, now: float) -> bool:
        return self.expires is not None and self.expires < now


def parse_rule(path: str, text: str) -> Rule | None:
    """Returns the rule in a file's text, or None if the file names no learning."""
    ids, keys = _list_items("learning-id", text), _list_items("learning-key", text)
    if not any(ids + keys):
        return None
    expiry = re.search(r"(?m)^expires-at:[ \t'\"]*([^\s'\"]+)", text.partition("\n---")[0])
    rule = Rule(path, ids, keys, " ".join(text.split()), False, parse_time(expiry and expiry[1]))
    after_title = " ".join(text.partition("\n" + _TITLE)[2].partition("\n")[2].split())
    is_generated = _AFTER_INSIGHT in after_title and not rule.is_shared
    if is_generated:
        return rule._replace(text=after_title, is_generated=True)
    return rule


def _list_items(name: str, text: str) -> tuple[str, ...]:
    """Returns the value of each Markdown list item of the form `- name: value`, without its quotes."""
    items = re.findall(f"(?<![^{_BREAKS}])[-*][ \t]+{name}:([^{_BREAKS}]+)", text)
    return tuple(item.strip(HOST_SPACE).strip("`'\"").strip(HOST_SPACE) for item in items)


def key_of(record: Record) -> str | None:
    """Returns the `type/subject-slug` by which a rule holds such learnings, or None if a part is missing."""
    type_name = _trimmed_field(record, "type")
    title = _trimmed_field(record, "title") or _trimmed_field(record, "subject")
    slug = "-".join(re.findall("[a-z0-9]+", title.lower()))
    if type_name and slug:
        return f"{type_name}/{slug}"
    return None


def _trimmed_field(record: Record, name: str) -> str:
    value = record.get(name)
    if isinstance(value, str):
        return value.strip(HOST_SPACE)
    return ""


def differs(rule: Rule, line: Line) -> bool:
    """Says whether the rule file says something other than this record's insight."""
    insight = as_delivered(line.insight, "insight")
    if insight is None:
        return True
    if rule.is_generated:
        return not rule.text.startswith((insight or _NO_INSIGHT) + _AFTER_INSIGHT)
    return insight not in rule.text


class Rules:
    """A project's rule files, looked up by the learnings that they hold."""

    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.all = tuple(rules)
        last_first = self.all[::-1]
        self._first = {name: rule for rule in last_first for name in rule.ids[:1] + rule.keys[:1] if name}
        self._any = {name: rule for rule in last_first for name in rule.ids + rule.keys if name}

    def replacing(self, line: Line) -> Rule | None:
        """Returns the rule because of which the host leaves this record's line out, or None.

        The host reads only the first id and the first key of each file.
        """
        return _own_or_by_key(self._first, line)

    def holding(self, line: Line) -> Rule | None:
        """Returns a rule file that holds this record, in first place or any other, or None."""
        return self.replacing(line) or _own_or_by_key(self._any, line)


def _own_or_by_key(rules: Mapping[str, Rule], line: Line) -> Rule | None:
    """Returns the rule that names the record's id, or else its key."""
    if not rules:
        return None
    if line.has_own_id and line.id in rules:
        return rules[line.id]
    return rules.get(key_of(line.record) or "")
