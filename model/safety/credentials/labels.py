"""Credentials that only their surroundings give away: a name such as DB_PASSWORD, a header, a URL."""

import binascii
import re
from collections.abc import Iterator
from enum import StrEnum
from functools import lru_cache

from proposals_tui.model.records.text import strip_hidden
from proposals_tui.model.safety.credentials.values import (
    SHORTEST,
    is_placeholder,
    looks_like_password,
    looks_random,
)
from proposals_tui.model.safety.scanning import Cue, Finding, lazy, lowered


class Label(StrEnum):
    PASSWORD = "Password"
    SECRET = "Labelled Secret"
    HEADER = "Authorization Header"
    URL = "Password in a URL"
    COMMAND = "Password in a Command"


LONGEST_NAME = 60
_NAME_BACKWARDS = lazy(r"(?P<name>[\w.-]*[?&]?)(?P<word_before> [A-Za-z]+\b)?", re.ASCII)
_SHORT_HASH = lazy(r"[0-9a-f]{7,12}")
_LONG_RUN = lazy(r"[\"'`]?[a-z0-9]{32}")
_WORD = lazy(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|密[码碼钥]|令牌")
# These read a name's words, in lower case and with a space after each.
_PASSWORD = lazy(r"(?:pass ?(?:wor[dt]|wd|phrase|code)s?|kennwort|\b(?:db)?pass|pwd|\bpw|密[码碼]) ")
_SECRET = lazy(
    r"(?:secrets?|token|credentials?|\bauth|authorization|\bpat|\bcookie|密钥|令牌|(?:api|access|secret|private"
    r"|app|master|encryption|signing|hmac|jwt|licen[cs]e|service|role|auth|account|client|subscription|admin"
    r"|deploy|session|consumer|shared|functions|write|\bmy|\bour) ?keys?) "
)
# Outside an environment variable, any other word after the label makes it the name of something else.
_QUALIFIERS = lazy(
    r"(?:(?:keys?|base|value|string|str|header|hex|b|confirm(?:ation)?|prod(?:uction)?|staging|dev|test|live"
    r"|old|new|v) )*"
)
_HARMLESS = lazy(
    r"\b(?:public|publishable|site|cache|idempotency|partition|sort|primary|foreign|object|storage|gpg|routing)"
    r" key |\b(?:page|next|continuation|cancellation|design) token |\b(?:first|second|last) pass "
    r"|\b(?:ids?|names?|files?|path|dir|ur[li]|endpoint|arn|ref|hash|sha|digest|fingerprint|checksum"
    r"|commit|sock|type|count|length|limit|ttl|expiry|at|version|prefix|regex|pattern|policy"
    r"|algorithm|address|fix) $"
)

_QUOTE = r"\\{0,3}[\"'`“”„‘’]"
# Printable ASCII. A separator ends the value only where a space or the next name follows it.
_BARE = r"(?:(?![\"'`,;&<\\])[!-~]|[,;&](?![\w.-]{1,30}[=:]|[^!-~]|[\"'`]|$)|<(?![/a-z])|\\(?![nrt\"'\\]))"
_VALUE = (
    r"(?:(?P<quote>[\"'`])"
    rf"(?P<quoted>(?:(?!\\{{0,3}}(?P=quote))[^\s\0]){{{SHORTEST},300}}+)(?=\\{{0,3}}(?P=quote))"
    rf"|(?:{_QUOTE})?(?P<bare>{_BARE}{{{SHORTEST},}}+))"
)
_ASSIGNS = (
    rf"(?:{_QUOTE})?[\]*]{{0,2}}"
    r"(?:,?\s{1,20}[\"']?value[\"']?:|: ?str(?:ing)? ?=| {0,30}(?::=|=>|[:=：]|%3d)|>)"
    r"\*{0,2}(?: [|>]-?\n)?[ \t]{0,30}"
)
_STEMS = "pass|pw|kennwort|secret|token|key|auth|credential|_pat|cookie|sig|密|令牌"
_NAMED = Cue(
    _STEMS,
    r"(?P<name>[密令][码碼钥牌]|[a-z_][a-z0-9_.-]{1,30}+)"
    r"(?: for (?:the |my |our )?[\w.-]{1,30}+(?=:| is))?"  # as in "the token for github is …"
    rf"(?:{_ASSIGNS}|(?P<loose>[\"'], ?(?=[\"'])|[ \t]{{1,3}}(?:(?:is|was|to|ist|lautet|-):? )?)"
    rf"(?=\S{{{SHORTEST}}}))"
    r"(?:(?:token|apikey|api-key|bot) |\[(?=[\"']))?\\{0,3}",
)
# In "token: GH_TOKEN=…" the value belongs to the second name.
_NAMED_VALUE = lazy(rf"(?![\"'`]?[\w.-]{{0,40}}(?:{_STEMS})[a-z_]{{0,20}}[=:][^=\s]){_VALUE}")
_SCHEME = Cue(
    "bearer |basic ", rf"(?P<scheme>\w+) {{1,3}}(?:{_QUOTE})?(?P<value>[a-z0-9_.~+/=|:-]{{{SHORTEST},}}+)"
)
_URL = Cue("://", r"://(?P<user>[^\s:/@]{0,200}+):(?!\d+[?#,\"])(?P<value>[^\s/]{1,200})@[\w\[$<{]")
_TOKEN_AS_USER = Cue("://", r"://(?P<value>\w{20,200}+)(?::x-oauth-basic|:)?@(?![\w.]{0,40}sentry)\w")
_LOGIN = Cue(
    " -u| --user| --proxy-user",
    r" (?:-u ?|--(?:proxy-)?user[ =])[\"']?(?P<user>[^\s:\"'`]{1,100}+):(?P<value>[^\s\"'`]*+)",
)
_COMMAND = Cue(
    "mysql|mariadb|sshpass|docker login|mongo|redis-cli|identified by",
    rf"(?:redis-cli[^\n|;]{{0,100}}? -a |identified by |[^\n|;]{{5,100}}? -p ?){_VALUE}",
)
CUES = (_NAMED, _SCHEME, _URL, _TOKEN_AS_USER, _LOGIN, _COMMAND)


@lru_cache(maxsize=1024)
def label_of(name: str) -> Label | None:
    """Returns the kind of secret that a variable, key, flag or URL parameter of this name holds, or None.

    Pass a URL parameter with its ? or &.
    """
    words = " ".join(_WORD().findall(strip_hidden(name))).lower() + " "
    if _HARMLESS().search(words) or name in ("PWD", "OLDPWD", "PASS"):
        return None
    for label, pattern in ((Label.PASSWORD, _PASSWORD), (Label.SECRET, _SECRET)):
        for match in pattern().finditer(words):
            if name.isupper() or _QUALIFIERS().fullmatch(words, match.end()):
                return label
    is_parameter = name[:1] in "?&" and words.endswith(("key ", "sig ", "signature "))
    is_key = name.endswith("_KEY") or name == "--key"
    if is_parameter or is_key:
        return Label.SECRET
    return None


def fits(label: Label, value: str) -> bool:
    """Says whether the value looks like a real secret of the kind that its label announces."""
    if label is Label.PASSWORD:
        return looks_like_password(value)
    return looks_random(value)


def _value(text: str, match: re.Match[str]) -> tuple[int, str]:
    """Returns where the matched value starts, and the value without quotes or trailing punctuation."""
    if match["quoted"]:
        return match.start("quoted"), text[match.start("quoted") : match.end("quoted")]
    return match.start("bare"), _bare_value(text, *match.span("bare"))


def _bare_value(text: str, start: int, end: int) -> str:
    """Returns an unquoted value without trailing punctuation, or "" if it is cut short or a placeholder."""
    value = text[start:end]
    is_cut_short = len(value) < 24 and (value.endswith("...") or text.startswith("…", end))
    is_bracketed = value[0] in "<[{" and is_placeholder(value.rstrip(".,:)"))
    if is_cut_short or is_bracketed:
        return ""
    return value.rstrip(".,:)]}>")


def _whole_name(text: str, match: re.Match[str]) -> str:
    """Returns the whole name, such as DB_PASSWORD, for a match that began in its middle, at "pass".

    In a sentence a name may be two words, as "api key" and "page token" are.
    """
    name = text[match.start() : match.end("name")]
    backwards = text[max(0, match.start() - LONGEST_NAME) : match.start()][::-1]
    beginning = _NAME_BACKWARDS().match(backwards)
    assert beginning  # the pattern matches an empty text too
    name = beginning["name"][::-1] + name
    is_plain_word = name.lower() == "key" or (match["loose"] and name.isalpha() and name.islower())
    if is_plain_word and beginning["word_before"]:
        return beginning["word_before"][::-1] + name
    return name


def _named(text: str, lower: str) -> Iterator[Finding]:
    """Yields the secrets that follow a telling name, as in DB_PASSWORD=…. `lower` is the lowered text."""
    read_to = 0
    for match in sorted(_NAMED.matches(lower), key=re.Match.start):
        if match.start() < read_to:
            continue
        name = _whole_name(text, match)
        label = label_of(name)
        if not label and _is_some_key(name) and _LONG_RUN().match(lower, match.end()):
            label = Label.SECRET
        if not label:
            continue
        found = _NAMED_VALUE().match(lower, match.end())
        if not found:
            continue
        read_to = found.end()
        start, value = _value(text, found)
        is_next_word = (match["loose"] or "").isspace()
        if fits(label, value) and not (is_next_word and _is_only_the_next_word(name, label, value)):
            yield Finding(start, start + len(value), label)


def _is_some_key(name: str) -> bool:
    """Says whether a sentence names a key, as "openai key" does, and not of a kind that is no secret."""
    name = name.lower()
    return name.endswith(" key") and not _HARMLESS().search(f"{name} ")


def _is_only_the_next_word(name: str, label: Label, value: str) -> bool:
    """Says whether a sentence has the value after the name by chance, as "fix auth 4869b158" has a commit."""
    if label is Label.SECRET:
        return bool(_SHORT_HASH().fullmatch(value))  # no key is that short
    return name.split()[-1] == "pass" and value.islower()  # the verb, as in "all tests pass (67.714s)"


def _is_password(user: str, password: str) -> bool:
    """Says whether a login's password is real: not empty, not the user's name and no placeholder."""
    return bool(password) and password != user and not is_placeholder(password)


def _is_login(encoded: str) -> bool | None:
    """Says whether base64 text holds a user and a real password. Returns None if it is no login at all."""
    try:
        user, colon, password = binascii.a2b_base64(encoded + "==").decode().partition(":")
    except ValueError:
        return None
    if not colon:
        return None
    return _is_password(user, password) or looks_random(user)


def _headers(text: str, lower: str) -> Iterator[Finding]:
    """Yields the secrets after "Bearer" or "Basic". `lower` is the lowered text."""
    for match in _SCHEME.matches(lower):
        start = match.start("value")
        value = _bare_value(text, start, match.end())
        if match["scheme"] == "bearer":
            is_secret = looks_random(value)
        elif (is_login := _is_login(value)) is not None:
            is_secret = is_login
        else:
            is_secret = "auth" in lower[max(0, match.start() - 20) : match.start()] and looks_random(value)
        if is_secret:
            yield Finding(start, start + len(value), Label.HEADER)


def _logins(text: str, lower: str) -> Iterator[Finding]:
    """Yields the passwords in URLs and in commands such as curl and mysql. `lower` is the lowered text."""
    if "@" in text:
        for match in _URL.matches(text):
            if _is_password(match["user"], match["value"]):
                yield Finding(*match.span("value"), Label.URL)
        for match in _TOKEN_AS_USER.matches(text):
            if looks_random(match["value"]):
                yield Finding(*match.span("value"), Label.URL)
    if " -" in lower and "curl" in lower:
        for match in _LOGIN.matches(text):
            password = match["value"].rstrip(".,;)")
            if password.startswith("$("):
                password = ""
            follows_curl = "curl" in lower[max(0, match.start() - 300) : match.start()]
            if follows_curl and _is_password(match["user"], password):
                yield Finding(match.start("value"), match.start("value") + len(password), Label.COMMAND)
            elif not password and looks_random(match["user"]):
                yield Finding(*match.span("user"), Label.COMMAND)
    if " -" in lower or "identified by" in lower:
        for match in _COMMAND.matches(lower):
            start, value = _value(text, match)
            if looks_like_password(value):
                yield Finding(start, start + len(value), Label.COMMAND)


def labelled(text: str) -> list[Finding]:
    """Returns the credentials that a name, a header, a URL or a command gives away."""
    lower = lowered(text)
    return [*_named(text, lower), *_headers(text, lower), *_logins(text, lower)]
