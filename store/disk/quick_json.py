"""JSON for the hook, straight from the C code behind the `json` package.

Importing that package compiles six patterns that the C code never uses, which is a twentieth of a hook's run.
"""

from __future__ import annotations

import _json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Defaults:
    """What the scanner would read from a `json.JSONDecoder()`."""

    strict = True
    object_hook = object_pairs_hook = None
    parse_int = int
    parse_float = parse_constant = float


_scan = _json.make_scanner(_Defaults)  # type: ignore[arg-type]


def loads(data: bytes) -> Any:
    """Does as `json.loads`."""
    try:
        text = data.decode().strip(" \t\r\n")
        value, end = _scan(text, 0)
        if end == len(text):
            return value
    except Exception:
        pass  # only the package knows other encodings, and can raise its own error
    import json

    return json.loads(data)


def dumps(value: object, *, ensure_ascii: bool = True) -> bytes:
    """Does as `json.dumps`, without spaces. A lone surrogate that is not escaped becomes a question mark."""
    of_text = _json.encode_basestring_ascii if ensure_ascii else _json.encode_basestring
    encode = _json.make_encoder(None, _refuse, of_text, None, ":", ",", False, False, True)
    return "".join(encode(value, 0)).encode(errors="replace")


def _refuse(value: object) -> object:
    raise TypeError(f"JSON can't hold a {type(value).__name__}")
