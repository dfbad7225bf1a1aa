"""Credentials that their own look gives away: any long random token, and a few known formats."""

import re
from collections.abc import Iterator
from functools import lru_cache

from proposals_tui.model.safety.credentials.values import is_filler, looks_random
from proposals_tui.model.safety.scanning import Cue, Finding, lazy

# Those that the rule for random tokens misses, being short or in one case, and those that deserve a name.
FORMATS = {
    "AWS Access Key": r"A(?:3T[0-9A-Z]|BIA|CCA|KIA|SIA)[0-9A-Z]{16}",
    "GitHub Token": r"gh[pousr]_\w{36}|github_pat_\w{36}",
    "GitLab Token": r"gl(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-[\w-]{20}",
    "Google API Key": r"AIza[\w-]{35}",
    "Hugging Face Token": r"hf_[A-Za-z0-9]{30}",
    "JSON Web Token": r"eyJ[\w=-]{8,2000}+\.[\w=-]{0,8000}+\.[\w=+/-]{16}",
    "Model Provider Key": r"sk-(?:[a-z]{1,7}\d{0,2}-){0,3}(?:[A-Za-z0-9]{32}|(?=[\w-]{0,20}[A-Z])[\w-]{20})",
    "Slack Token": r"xox[a-fopsr]-(?:\d{1,20}-){1,5}[A-Za-z0-9]{8}|xapp-\d-[\w-]{20}",
    "Stripe Key": r"[rs]k_(?:live|test)_[A-Za-z0-9]{24}",
    "Access Token": (
        r"(?:do[por]_v1_|rubygems_|sbp_(?:v\d_|oauth_)?|dapi|pul-|shp(?:at|ca|pa|ss)_|lsv2_(?:pt|sk)_|xkeysib-"
        r"|PMAK-|sntryu_|whsec_|SK)[0-9a-f]{24}|[0-9a-f]{32}-us\d|napi_[a-z0-9]{48}|HRKU-[\w-]{36}"
        r"|(?:NRAK-|AGE-SECRET-KEY-1)[A-Z0-9]{27}"
    ),
}
# Not within a word, as "task-" holds "sk-", but after an escape such as \n or %20.
_WORD_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2})|(?<=\dm)|(?<=\\u[0-9a-f]{4}))"
_REST_OF_TOKEN = r"[\w+=-]*+(?:\.[\w+=-]{16,}+|\.\d\d\.\w{9}\b)*+"
_KNOWN = lazy(
    f"{_WORD_START}(?:{'|'.join(f'({one})' for one in FORMATS.values())}){_REST_OF_TOKEN}", re.ASCII
)
_WEBHOOK = lazy(r"://[^\s/]{0,100}+(?:/[^\s/]{0,100}+){0,8}/(?P<secret>[\w-]{20,}+)(?![./]\w)", re.ASCII)

RANDOM_TOKEN = "Random Token"
_LONG_WORD = lazy(r"[\w+/=.~-](?<![\w+/=.~-].)[\w+/=.~-]{19,}+", re.ASCII)
_NAME_OR_PATH = lazy(r"(?:[A-Z]?[a-z]{0,15}+[-_/.]){1,40}+[a-z]{0,15}|[0-9a-f]{8}(?:-[0-9a-f]{4,12}){4}")
_SEGMENT = lazy(r"[\w+~-](?:[\w+~-]|\.(?=[\w-]))*+(?:=++(?![\w+]))?", re.ASCII)
_PLAIN_SEGMENT = lazy(r"[A-Z]?[a-z_.-]{3,}(?:[A-Z][a-z]{2,})*|[A-Z_]{3,}")
_CHANGE = lazy(r"[a-z](?=[A-Z0-9])|[A-Z](?=[0-9]|[A-Z][a-z])|[0-9](?=[A-Za-z])")
_STRETCH, _LEAST_CHANGES, _MOST_SMALL_LETTERS = 24, 8, 0.64
_CHECKSUM_OR_NAME = lazy(
    r"(?i)(?:sha-?\d+|md5|\bh1|base64|integrity|checksum|hash|digest|fingerprint|public.?key|ssh-\w+|[\W_]id)"
    r"\W{1,4}"
)

_IN_THIS_KEY = r"(?:(?!BEGIN |END )[^\0])"
_BREAK = r"(?:\s|\\{1,2}[nr])"
_BASE64 = "[A-Za-z0-9+/=]"
_KEY_LINES = rf"(?:{_BREAK}{{0,40}}+{_BASE64}{{16,}}+)"
_MIXED_CASE = rf"(?={_BASE64}{{0,40}}[a-z])(?={_BASE64}{{0,40}}[A-Z])(?={_BASE64}{{0,60}}[0-9])"
PRIVATE_KEY = Cue(
    "BEGIN ",
    r"BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)? ?-{0,5}+"
    # A key's body follows at once, or after a few headers such as DEK-Info.
    rf"(?:{_KEY_LINES}|{_IN_THIS_KEY}{{0,200}}?(?<!{_BASE64}){_MIXED_CASE}{_BASE64}{{40,}}+)"
    rf"(?:{_IN_THIS_KEY}{{0,8000}}+END [A-Z0-9 ]{{0,30}}-{{0,5}}|{_KEY_LINES}*+)",
)
PUTTY_KEY = Cue("Private-Lines: ", rf"Private-Lines: \d{{1,3}}(?P<secret>{_KEY_LINES}++)")


def random_tokens(text: str) -> Iterator[Finding]:
    """Yields each long token that looks random, and is not called a checksum or an id."""
    for word in _unusual_words(text):
        token = _random_token(text, word)
        if token:
            yield token


@lru_cache(maxsize=1)  # both scans of a text ask
def _unusual_words(text: str) -> list[re.Match[str]]:
    """Returns the words of 20 characters or more that are no plain name, path or UUID."""
    return [word for word in _LONG_WORD().finditer(text) if not _NAME_OR_PATH().fullmatch(word[0])]


def _changes_often(token: str) -> bool:
    """Says whether the token switches often between capitals, small letters and digits.

    A hash does not, as it has one case. Nor does a name, which is mostly small letters.
    """
    if len(token) < _STRETCH or token in (token.lower(), token.upper()):
        return False
    if sum(map(str.islower, token)) > _MOST_SMALL_LETTERS * len(token):
        return False
    at = [change.start() for change in _CHANGE().finditer(token)]
    return any(last - first < _STRETCH for first, last in zip(at, at[_LEAST_CHANGES - 1 :], strict=False))


def _random_token(text: str, word: re.Match[str]) -> Finding | None:
    """Returns the part of a long word that is a random token, or None if it has none.

    The plain words of a path, an address or an assignment around the token are left out.
    """
    segments = _SEGMENT().finditer(text, *word.span())
    unusual = [segment for segment in segments if not _PLAIN_SEGMENT().fullmatch(segment[0])]
    if not unusual:
        return None
    start, end = unusual[0].start(), unusual[-1].end()
    token = text[start:end]
    if not (any(map(_changes_often, token.split("."))) and looks_random(token)):
        return None
    harmless_labels = _CHECKSUM_OR_NAME().finditer(text, max(0, start - 20), start + 10)
    if any(label.end() >= start for label in harmless_labels):
        return None
    return Finding(start, end, RANDOM_TOKEN)


def known_formats(text: str) -> Iterator[Finding]:
    """Yields the credentials in a known format: providers' tokens, webhook addresses and private keys."""
    for word in _unusual_words(text):
        for match in _KNOWN().finditer(text, *word.span()):
            if match.lastindex and not is_filler(match[0]):
                yield Finding(*match.span(), list(FORMATS)[match.lastindex - 1])
    if "hook" in text:
        for match in _WEBHOOK().finditer(text):
            if "hook" in match[0] and looks_random(match["secret"]):
                yield Finding(*match.span("secret"), "Webhook Token")
    for match in PRIVATE_KEY.matches(text):
        if not is_filler(match[0][:80]):
            before = text[max(0, match.start() - 5) : match.start()]
            dashes = len(before) - len(before.rstrip("-"))
            yield Finding(match.start() - dashes, match.end(), "Private Key")
    for match in PUTTY_KEY.matches(text):
        yield Finding(*match.span("secret"), "Private Key")
