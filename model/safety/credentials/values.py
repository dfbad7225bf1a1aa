"""Telling a credential from what stands in for one: a placeholder, a variable, a name or a word."""

from itertools import pairwise

from proposals_tui.model.safety.scanning import lazy

SHORTEST = 8
_JUDGED = 200  # characters; a longer value is judged by its beginning

_FILLER = lazy(
    r"(?i)x{5}|xxx[_-]xxx|0{12}|\*{3}|example|placeholder|redacted|change[_-]?(?:me|it|this)|replace[_-]?(?:me|with)"
    r"|(?<![a-z0-9])(?:your|dummy|fake|sample)[_-]"
)
_REFERENCE = lazy(
    r"\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|\$\d$|\$env:|[$#%]?\{[\w{ .:$-]*(?:\}|$)|\$\{[A-Z_]{2}|\$\([a-z]"
    r"|<[^>]*>$|\[[\w -]*\]$|%\w+%$|%s$|%\(\w+\)s|(?:[*.•…_#?-]+|[xX]+)$"
    r"|[A-Z][A-Z0-9]{0,11}(?:_[A-Z0-9]{1,12})+$"
    r"|(?:process\.env|import\.meta|os\.environ|ENV\[|(?:secrets|env|vars?|config|settings|self|this)\.)"
)
_NAMES_SOMETHING = lazy(
    r"[a-z][a-z0-9+]+://|arn:|(?:sha\d+|md5|vault|file|env)[:-]|\.{1,2}/|~/|[A-Z]:\\|pk_(?:live|test)_"
    r"|\d{4}-\d\d-\d\d|v?\d+\.\d+\.\d|/(?:tmp|run|etc|var|home|Users)/|[a-z]\w*\.[a-z]{3}\w*\("
    r"|[\w-]{0,12}(?:\.\.\.|…)\w{0,6}$"
    # A name such as k8s-db-creds-v2: three or more parts, each of them plain.
    r"|@?(?:(?>[a-z]{1,12}(?:\d{1,6}[a-z]{0,2})?|\d{1,4}[a-z]?|[A-Z]{2,5}\d{1,4})(?:[-_/.:@]|$)){3,}$"
)
_CODE = lazy(r"[A-Za-z_][\w.]{3,}(?=[(\[])")
_STOCK_PASSWORD = lazy(
    r"(?i)(?:(?:my|the|your|some|db|user|test|dev|app|api|root|admin|super|top|secret|access|strong)[_-]?)*"
    r"(?:pass(?:wor[dt]|wd|phrase)?|pwd?|p|kennwort|geheim|secret|token|key|pat|test(?:ing)?|dev|demo"
    r"|root|admin|guest|user|postgres|mysql|redis|bar|x-oauth-basic)(?:[_-]?here|1|123\d*)?!?|\d{1,6}"
)
_CHUNK = lazy(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|[0-9]+")
_UNSPEAKABLE = lazy(
    r"[^aeiouy]{5}|[aeiou]{4}|q[^u]|j[^aeiou]|[vz][^aeiouyz]|[^aeiouyn]x|[^aeiouybdn]j|^[^aeiouy]+$"
)
_ABBREVIATION = lazy(
    r"a[st]|by|c[di]|cfg|ctx|csrf|db|gcp|gh|https?|i[dfns]|js|jwt|my|npm|o[fnr]|pg|pwd?|s[dq][kl]|smtp|ss[hl]|str|tls|to|ui|v"
)
_SYMBOL = lazy(r"[!@#$%^&*?~]")


def is_filler(value: str) -> bool:
    """Says whether the value is a token as documentation writes one: `xxxx`, `your-key`, `EXAMPLE`."""
    return bool(_FILLER().search(value[:_JUDGED]))


def is_placeholder(value: str) -> bool:
    """Says whether the value only stands in for a secret: filler, a variable or a stock password."""
    value = value[:_JUDGED]
    return is_filler(value) or bool(_REFERENCE().match(value) or _STOCK_PASSWORD().fullmatch(value))


def looks_random(value: str) -> bool:
    """Says whether the value looks generated, as a key does, and not like a name, code or a placeholder."""
    value = value[:_JUDGED]
    if (
        len(value) < SHORTEST
        or not _is_jumbled(value)
        or is_placeholder(value)
        or _NAMES_SOMETHING().match(value)
    ):
        return False
    call = _CODE().match(value)
    if call and _is_word(_CHUNK().findall(call[0] + "x")[0]) and not _is_jumbled(call[0]):
        return False
    counting = sum(ord(second) - ord(first) == 1 for first, second in pairwise(value))  # as in abc123def456
    return counting < 0.6 * len(value)


def looks_like_password(value: str) -> bool:
    """Says whether the value looks random, or like words with a digit and a symbol, as people make them."""
    value = value[:_JUDGED]
    made_up = len(value) >= SHORTEST and value[0].isalnum() and any(map(str.isdigit, value))
    if made_up and _SYMBOL().search(value) and not (_NAMES_SOMETHING().match(value) or _CODE().match(value)):
        return not is_placeholder(value)
    return looks_random(value)


def _is_word(chunk: str) -> bool:
    """Says whether a run of letters can be pronounced, or is a common abbreviation."""
    chunk = chunk.lower()
    return bool(_ABBREVIATION().fullmatch(chunk)) or (len(chunk) > 2 and not _UNSPEAKABLE().search(chunk))


def _is_jumbled(value: str) -> bool:
    """Says whether the value falls into scraps, not words, when split at its digits and changes of case."""
    chunks: list[str] = _CHUNK().findall(value)
    if all(map(str.isdigit, chunks)):
        return value.isdigit() and len(value) >= 16
    scraps = [chunk for chunk in chunks if not _is_word(chunk)]
    in_scraps, in_all = sum(map(len, scraps)), sum(map(len, chunks))
    if len(scraps) >= 3:
        return in_scraps >= 0.3 * in_all or in_all < 3.5 * len(chunks) or sum(map(str.isdigit, chunks)) >= 3
    letters = "".join(filter(str.isalpha, scraps)).lower()
    return in_scraps >= max(10, 0.5 * in_all) and len(_UNSPEAKABLE().findall(letters)) > 1
