"""Rules: learnings that the host has turned into files, which agents get whole instead of the line."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from proposals_tui.model.records.agent_line import HOST_SPACE, as_delivered
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.line import Line

_BREAKS = "\n\r\u2028\u2029"
_TITLE = "# Auto-generated rule: "
_AFTER_INSIGHT = " ## Evidence "
_NO_INSIGHT = "(no insight recorded)"


class Rule(NamedTuple):
    """`text` has its whitespace folded. In a file that the host generated, it starts at the insight."""

    path: str
    learning_id: str | None
    key: str | None
    text: str
    is_generated: bool


def parse_rule(path: str, text: str) -> Rule | None:
    """None for a file that names no learning."""
    learning_id, key = _list_item("learning-id", text), _list_item("learning-key", text)
    if not (learning_id or key):
        return None
    after_title = " ".join(text.partition("\n" + _TITLE)[2].partition("\n")[2].split())
    if _AFTER_INSIGHT in after_title:
        return Rule(path, learning_id, key, after_title, is_generated=True)
    return Rule(path, learning_id, key, " ".join(text.split()), is_generated=False)


def _list_item(name: str, text: str) -> str | None:
    item = re.search(f"(?<![^{_BREAKS}])[-*][ \t]+{name}:([^{_BREAKS}]+)", text)
    return (item[1].strip(HOST_SPACE).strip("`'\"").strip(HOST_SPACE) or None) if item else None


def key_of(record: Record) -> str | None:
    """The name by which a rule holds every learning of this type and subject."""
    type_name, title, subject = (
        value.strip(HOST_SPACE) if isinstance(value := record.get(name), str) else ""
        for name in ("type", "title", "subject")
    )
    slug = "-".join(re.findall("[a-z0-9]+", (title or subject).lower()))
    return f"{type_name}/{slug}" if type_name and slug else None


def differs(rule: Rule, line: Line) -> bool:
    """Does the rule file say something other than this record's insight?"""
    insight = as_delivered(line.insight, "insight")
    if insight is None:
        return True
    if rule.is_generated:
        return not rule.text.startswith((insight or _NO_INSIGHT) + _AFTER_INSIGHT)
    return insight not in rule.text


class Rules:
    def __init__(self, rules: Iterable[Rule] = ()) -> None:
        self.all = tuple(rules)
        self._by_id = {rule.learning_id: rule for rule in reversed(self.all) if rule.learning_id}
        self._by_key = {rule.key: rule for rule in reversed(self.all) if rule.key}

    def delivering(self, line: Line) -> Rule | None:
        """The rule for which the host leaves this record's line out: its own, else one with its key."""
        if line.has_own_id and line.id in self._by_id:
            return self._by_id[line.id]
        return self._by_key.get(key_of(line.record) or "") if self._by_key else None
