"""One JSON record to and from one line, with the bytes that the host's JavaScript would write."""

import json
import math
from collections.abc import Callable, Iterator
from json.encoder import encode_basestring
from typing import Any, NamedTuple, NoReturn

from proposals_tui.model.codes import ProblemCode

Record = dict[str, Any]

BOM = b"\xef\xbb\xbf"
MAX_LINE_BYTES = 2**20
MAX_DEPTH = 64


class Fault(NamedTuple):
    """Why a line or a file can't be used."""

    code: ProblemCode
    message: str


class UnreadableLine(ValueError):
    def __init__(self, code: ProblemCode, message: str) -> None:
        super().__init__(message)
        self.fault = Fault(code, message)


def _refuse_constant(name: str) -> NoReturn:
    raise ValueError(f"{name} is not a JSON number")


DECODER = json.JSONDecoder(parse_constant=_refuse_constant)
_TOO_DEEP = (ProblemCode.TOO_DEEP, f"the line is nested deeper than {MAX_DEPTH} levels")
_KINDS = {type(None): "null", list: "an array", str: "a string", bool: "a boolean"}


def parse(raw: bytes) -> Record:
    """Returns the JSON object in one line. Raises UnreadableLine, with the reason, if there is none."""
    if len(raw) > MAX_LINE_BYTES:
        raise UnreadableLine(ProblemCode.TOO_LONG, "the line is longer than 1 MiB")
    try:
        text = raw.removeprefix(BOM).decode()
        value, end = None, -1
        if text[:1] == "{":
            value, end = DECODER.raw_decode(text)
        if end != len(text):  # only `decode` passes over white space, which takes a third of its time
            value = DECODER.decode(text)
    except UnicodeDecodeError as error:
        byte = f"byte {error.start + 1} is {error.object[error.start]:02X}"
        raise UnreadableLine(ProblemCode.NOT_UTF8, f"the line is not UTF-8 ({byte})") from None
    except json.JSONDecodeError as error:
        row = f"line {error.lineno}, " if error.lineno > 1 else ""  # an editor's draft has several
        where = f"{error.msg.removesuffix(' at')} at {row}column {error.colno}"
        raise UnreadableLine(ProblemCode.NOT_JSON, f"the line is not JSON ({where})") from None
    except ValueError as error:
        raise UnreadableLine(ProblemCode.NOT_JSON, f"the line is not JSON ({error})") from None
    except RecursionError:
        raise UnreadableLine(*_TOO_DEEP) from None
    if not isinstance(value, dict):
        kind = _KINDS.get(type(value), "a number")
        raise UnreadableLine(ProblemCode.NOT_OBJECT, f"the line is {kind}, not an object")
    is_nested = raw.rfind(b"{") > 0 or raw.find(b"[") != raw.rfind(b"[")  # quick, and rarely true
    if is_nested and _depth(value) > MAX_DEPTH:
        raise UnreadableLine(*_TOO_DEEP)
    return value


def object_in(text: str) -> Record:
    """Returns the JSON object in the text, or an empty one if the text holds anything else."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if not isinstance(value, dict):
        return {}
    return value


def _depth(record: Record) -> int:
    """Returns how many levels of objects and arrays the record has, counting itself."""
    depth = 1
    level = [value for value in record.values() if type(value) in (dict, list)]
    while level:
        depth += 1
        below = []
        for parent in level:
            children = parent.values() if type(parent) is dict else parent
            for child in children:
                if type(child) in (dict, list):
                    below.append(child)
        level = below
    return depth


def encode(value: object) -> bytes:
    """Returns the value as one line of JSON, in the bytes that JavaScript would write, without a newline."""
    # backslashreplace turns a lone surrogate into the escape that JavaScript writes for it.
    return dumps(value).encode(errors="backslashreplace")


def dumps(value: object) -> str:
    """Returns the value as compact JSON text, exactly as JavaScript's JSON.stringify gives it."""
    if isinstance(value, str):
        return encode_basestring(value)
    if isinstance(value, dict):
        members = [f"{encode_basestring(key)}:{dumps(value[key])}" for key in _key_order(value)]
        return "{" + ",".join(members) + "}"
    if isinstance(value, list | tuple):
        return "[" + ",".join(map(dumps, value)) + "]"
    if isinstance(value, int | float) and not isinstance(value, bool):
        return _number(float(str(value)))
    return json.dumps(value)


def _key_order(record: Record) -> list[str]:
    """Returns the keys in JavaScript's order: those that look like array indexes first, by number."""
    indexes = [
        key
        for key in filter(str.isdecimal, record)
        if len(key) <= 10 and key == str(int(key)) and int(key) < 2**32 - 1
    ]
    if not indexes:
        return list(record)
    return list(dict.fromkeys([*sorted(indexes, key=int), *record]))


def _number(value: float) -> str:
    """Returns the number as JavaScript writes it in JSON."""
    if not math.isfinite(value):
        return "null"
    digits, _, exponent = repr(value + 0.0).partition("e")  # adding zero turns -0 into 0
    if not exponent:
        return digits.removesuffix(".0")
    if not -7 < int(exponent) < 21:
        return f"{digits}e{int(exponent):+}"
    from decimal import Decimal

    return format(Decimal(repr(value)), "f")


def strings(value: object) -> Iterator[str]:
    """Yields every string in a JSON value, at any depth, keys included."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        for key, child in value.items():
            yield key
            yield from strings(child)
    elif isinstance(value, list):
        for child in value:
            yield from strings(child)


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """Returns a copy of a JSON value with `change` applied to every string, keys included."""
    if isinstance(value, str):
        return change(value)
    if isinstance(value, dict):
        return {change(key): map_strings(child, change) for key, child in value.items()}
    if isinstance(value, list):
        return [map_strings(child, change) for child in value]
    return value
