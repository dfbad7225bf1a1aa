"""The YAML fields at the top of a file of notes."""

import re
from collections.abc import Iterator

from proposals_tui.model.records.triggers import split_list

LONGEST_FRONT_MATTER = 16_000  # characters
_DEEPEST_YAML = 20
_FIELD = re.compile(r"""([ \t]*)["']?([\w-][\w -]*)["']?:(?:[ \t]+|$)(.*)""")
_GLOB_KEYS = ("paths", "globs", "applyTo")
# It makes no file a rule for `is_of_a_rule`, since the division of a file decides the ids of its notes.
_KIROS_GLOBS = "fileMatchPattern"
_EVERY_FILE = ("*", "**", "**/*")

# Each key has its values: one for a text, and several for a list. Nested keys count as top-level ones.
Fields = dict[str, list[str]]


class TooLong(Exception):
    """The front matter is over the limit. The message says so as a clause."""


class FrontMatter:
    def __init__(self, fields: Fields) -> None:
        self.fields = fields

    def text(self, key: str) -> str:
        """Returns a field's values as one line, which is empty if there is no such field."""
        return " ".join(", ".join(self.fields.get(key, [])).split())

    @property
    def title(self) -> str:
        return self.text("name") or self.text("title")

    @property
    def is_about_the_user(self) -> bool:
        return any(kind.lower().split()[:1] == ["user"] for kind in self.fields.get("type", []))

    @property
    def is_of_a_rule(self) -> bool:
        """Returns whether the fields say when the file applies, as those of a rule file do."""
        return any(key in self.fields for key in (*_GLOB_KEYS, "alwaysApply"))

    @property
    def globs(self) -> list[str]:
        """Returns the patterns of the files that a rule is for. A rule for every task has none."""
        # Cursor and Kiro then ignore the globs.
        if self.text("alwaysApply").lower() == "true" or self.text("inclusion") == "always":
            return []
        values = []
        for key in (*_GLOB_KEYS, _KIROS_GLOBS):
            values += self.fields.get(key, [])
        globs = [glob.strip("\"'").removeprefix("./") for glob in split_list(values)]
        if any(glob in _EVERY_FILE for glob in globs):
            return []
        return [glob for glob in globs if glob not in ("", "null", "~")]

    @property
    def cues(self) -> list[str]:
        """Returns the words at which OpenHands brings the file."""
        return [cue.strip("\"'") for cue in split_list(self.fields.get("triggers", []))]

    def other_fields(self, shown: tuple[str, ...] = ("name", "title", "description")) -> str:
        """Returns as “key: value; key: value” the fields that the caller does not show in another way."""
        left_out = (*shown, *_GLOB_KEYS, "alwaysApply", "type", "node_type", "originSessionId")
        keys = [key for key in self.fields if key not in left_out and self.text(key)]
        return "; ".join(f"{key}: {self.text(key)}" for key in keys)


def read_front_matter(lines: list[str]) -> tuple[FrontMatter | None, int]:
    """Returns a file's front matter, if it has any, and the number of lines that it takes up."""
    start = next((number for number, line in enumerate(lines) if line.strip()), 0)
    if lines[start].strip() != "---":
        return None, 0
    end = _end_of_fields(lines, start + 1)
    inside = lines[start + 1 : end]
    if not _begins_with_a_field(inside):  # then the dashes are a horizontal rule
        return None, 0
    source = "\n".join(inside)
    if len(source) > LONGEST_FRONT_MATTER:
        raise TooLong(f"its front matter has over {LONGEST_FRONT_MATTER:,} characters")
    by_line = _read_leniently(inside)
    fields = _read_yaml(source)
    if fields is None:
        return FrontMatter(by_line), end + 1
    _restore_issue_numbers(fields, by_line)
    return FrontMatter(fields), end + 1


def _end_of_fields(lines: list[str], start: int) -> int:
    """Returns the number of the closing line. Where a model forgot that, the first blank line stands in."""
    for closers in (("---", "..."), ("",)):
        for number in range(start, len(lines)):
            if lines[number].rstrip() in closers:
                return number
    return len(lines)


def _begins_with_a_field(lines: list[str]) -> bool:
    """Returns whether the first line that is no comment is a field. Empty front matter counts too."""
    for line in lines:
        if line.strip() and not line.startswith("#"):
            return line.startswith("{") or bool(re.match(r"""\s*["']?[\w-]+["']? ?:""", line))
    return not "".join(lines).strip()


def _read_yaml(source: str) -> Fields | None:
    """Returns the fields, or None if the text is no YAML mapping that is safe to load."""
    import yaml  # slow to import

    # This loader leaves every value a text, so that `name: no` is not turned into False.
    loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)
    depth = 0
    try:
        for event in yaml.parse(source, loader):
            if isinstance(event, yaml.CollectionStartEvent):
                depth += 1
            elif isinstance(event, yaml.CollectionEndEvent):
                depth -= 1
            # A few aliases can stand for gigabytes, and an unquoted `*name` is meant as a glob.
            if depth > _DEEPEST_YAML or isinstance(event, yaml.AliasEvent):
                return None
        document = yaml.load(source, loader)
    except (yaml.YAMLError, ValueError):
        return None
    if not isinstance(document, dict):
        return None
    fields: Fields = {}
    for key, value in _pairs("", document):
        fields.setdefault(key, []).append(value)
    return fields


def _pairs(key: str, value: object) -> Iterator[tuple[str, str]]:
    """Yields each text in a YAML value, with the nearest key above it."""
    if isinstance(value, dict):
        for inner_key, inner_value in value.items():
            yield from _pairs(str(inner_key), inner_value)
    elif isinstance(value, list):
        for item in value or [""]:
            yield from _pairs(key, item)
    else:
        yield key, str(value)


def _restore_issue_numbers(fields: Fields, by_line: Fields) -> None:
    """Puts back the end of a value such as `Broken since PR #12`, which YAML takes for a comment."""
    for key, values in fields.items():
        written = by_line.get(key, [""])[0]
        if len(values) == 1 and re.match(r" #\w", written.removeprefix(values[0])):
            fields[key] = [written]


def _read_leniently(lines: list[str]) -> Fields:
    """Returns the fields line by line, since a model's YAML and Cursor's are often not valid."""
    fields: Fields = {}
    values: list[str] = []
    indent = 0
    for line in filter(str.strip, lines):
        field = _FIELD.fullmatch(line) or re.fullmatch(r"()(\w+):(.*)", line)
        is_continued = bool(values and values[-1]) and len(line) - len(line.lstrip()) > indent
        if line.lstrip().startswith("- "):
            values.append(line.strip()[2:])
        elif field and not is_continued:
            indent = len(field[1])
            values = fields.setdefault(field[2].strip(), [])
            values.append(field[3].strip())
        elif values and not line.startswith("#"):
            values[-1] += " " + line.strip()
    for key, inner in list(fields.items()):
        # As in `metadata: {type: user}`.
        if kind := re.search(r"^\{(?:.*,)?\s*type:([^,}]+)", inner[0]):
            fields.setdefault("type", []).append(_plain(kind[1]))
        plain_values = [_plain(value) for value in fields[key] if value]
        fields[key] = plain_values or [""]
    return fields


def _plain(value: str) -> str:
    """Returns a value without the quotes, the brackets or the sign of a block that YAML would remove."""
    value = re.sub(r"^[>|][+-]?(?: |$)", "", value.strip())
    if value[:1] + value[-1:] in ('""', "''", "[]"):
        return value[1:-1]
    return value
