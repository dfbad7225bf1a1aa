"""Finding and removing what names a person: a home folder, an email address."""

import re
from collections.abc import Iterator
from enum import StrEnum

from proposals_tui.model.records.cached import per_line
from proposals_tui.model.records.jsonline import Record, map_strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.scanning import (
    Cue,
    Finding,
    kinds_of,
    lazy,
    replaced,
    scanned_text,
    with_id_of,
)


class Personal(StrEnum):
    HOME = "a home folder"
    ADDRESS = "an email address"


ADDRESS_MASK = "<email>"  # valid in every field, and shorter than nearly every address

_NAME = r"[^\W_](?:[\w.@'-]{0,62}\w)?"
_SLASH = r"(?:\\{1,4}|/)"
# A name with spaces is recognised by its capitals, and by the slash that ends it.
_HOME = Cue(
    "/home/|\\home\\|sers/|sers\\",  # of Users and users
    rf"(?:{_SLASH}home|(?:(?<=[/\\]U)|(?<=[/\\]u))sers){_SLASH}"
    rf"(?P<name>{_NAME}(?:(?: [A-ZÄÖÜ]{_NAME}){{1,2}}(?=[/\\]))?(?:~\d)?)",
)
# What may stand before /home or /Users, read at the end of the text before it.
_ROOT = lazy(
    r"(?:(?<![\w./~\\}\])*%$@])(?<![a-z]>)|(?<=://)|(?<=:///)"
    r"|(?<=\\[nt])|(?<=\dm)|(?<= -[A-Za-z])|(?<=[\u2e80-\ud7ff]))"
    r"(?:file://(?:localhost)?)?(?:(?P<drive>/?[A-Za-z]:\\{0,3}|/(?:mnt/|cygdrive/)?[a-z])"
    r"|/var|/usr|/export|/System/Volumes/Data|(?P<share>\\\\wsl[\w.$]{1,12}\\[\w.-]{1,30}))?\Z"
)
_ROUTE_BEFORE = lazy(
    r"(?:\b(?:GET|POST|PUT|PATCH|DELETE|[Rr]oute|[Ee]ndpoint|URL|navigate to|redirects? to) [`\"']?"
    r"|href=[\"']|\b(?:get|post|push|goto|fetch|navigate|redirect)\([`\"'])\Z"
)
_NOBODY = lazy(
    r"(?i)(?:(?:my|your|some|the|test|dev|app|ci|ec2|build|example)[_-]?)?(?:user[_-]?)?(?:name)?\d*"
    r"|you|me|x+|\w|foo|bar|someone|example|test|dev|developer|app|ci|build(?:er)?|shared|public|default"
    r"|guest"
    r"|all users|runner(?:admin|~1)?|gitlab-runner|circleci|travis|jenkins|vsts|ubuntu|debian|admin"
    r"(?:istrator)?"
    r"|root|node|deno|bun|vscode|codespaces?|gitpod|coder|vagrant|docker|nonroot|linuxbrew|jovyan|git|www"
    r"(?:-data)?"
    r"|deploy|postgres|agent|sandbox|site|benutzer(?:name)?|index|page|dashboard|settings|profile|about"
    r"|feed|login"
    r"|[\w.-]+\.(?:[jt]sx?|html?|css|vue|svelte|py|php|json|md|png|svg)"
)

_AT = Cue(
    "@",
    r"@(?P<domain>(?:[^\W_][\w-]{0,62}+\.){1,6}(?P<top>[A-Za-z]{2,24}+))"
    r"(?![A-Za-z0-9_(-]|\.[A-Za-z0-9])(?P<remote>:[\w~/])?",
)
_MAILBOX_BACKWARDS = lazy(r"[A-Za-z0-9À-ɏ_](?:[A-Za-z0-9À-ɏ_.+%-]|'(?=[A-Za-z]))*")
_NO_MAILBOX = lazy(
    r"(?i)git|hg|root|ubuntu|ec2-user|(?:your|my|some|first)?[._-]?(?:user|name|username|e?mail)|you"
    r"|someone|foo"
    r"|first(?:name)?\.last(?:name)?|vorname\.nachname|x+|.*(?:no[_-]?reply|do[_-]?not[_-]?reply).*"
)
_NO_DOMAIN = lazy(
    r"(?i)(?:.*\.)?(?:example|beispiel|domain|your-?(?:domain|company)|my-?domain|no-?reply\.\w+"
    r"|gserviceaccount)"
    r"\.(?:co\.)?\w+|[\d.]+x\.\w+|v?\d+\.\d.*|openssh\.com|libssh\.org"
    r"|.*\.(?:example|test|invalid|local(?:host|domain)?|internal|tld|service|socket|timer|target"
    r"|[cm]?[jt]sx?|json|ya?ml|toml|md|txt|png|jpe?g|svg|webp|gif|css|html|py|rb|sh|tgz|gz|patch|lock|log)"
)
_LOGIN_BEFORE = lazy(r"(?://(?:[^\s/]{0,80}:)?|\b(?:ssh|scp|sftp|mosh)(?: -\w(?: \S+)?){0,3} )\Z")
_LOOK_BACK = 64


def _homes(text: str) -> Iterator[Finding]:
    """Yields each path to a person's home folder, but not a web route such as /home/feed."""
    for match in _HOME.matches(text):
        start = match.start()
        if text[start] == "s":
            start -= 2  # the match began at "sers", two characters into "/Users"
        since = max(0, start - _LOOK_BACK)
        if _NOBODY().fullmatch(match["name"]):
            continue
        root = _ROOT().search(text, since, start)
        if not root:
            continue
        needs_drive = text[start] == "\\" or text[start + 1] == "u"  # /users/anna is a route
        if needs_drive and not (root["drive"] or root["share"]):
            continue
        if not _ROUTE_BEFORE().search(text, since, start):
            yield Finding(root.start(), match.end(), Personal.HOME)


def _addresses(text: str) -> Iterator[Finding]:
    """Yields each email address that may be a person's, but no placeholder, git remote or ssh login."""
    for match in _AT.matches(text):
        at = match.start()
        backwards = _MAILBOX_BACKWARDS().match(text[max(0, at - _LOOK_BACK) : at][::-1])
        if not backwards or match["remote"] or _NO_DOMAIN().fullmatch(match["domain"]):
            continue
        mailbox = backwards[0][::-1].lstrip(".+%-")
        start = at - len(mailbox)
        if _NO_MAILBOX().fullmatch(mailbox):
            continue
        if not _LOGIN_BEFORE().search(text, max(0, start - 90), start):
            yield Finding(start, match.end(), Personal.ADDRESS)


def find_personal(text: str) -> list[Finding]:
    """Returns the home folders and email addresses in the text, in order."""
    return sorted([*_homes(text), *_addresses(text)])


@per_line
def personal_kinds(line: Line) -> list[str]:
    """Returns the kinds of personal data anywhere in the record, such as "a home folder"."""
    return list(map(str, kinds_of(find_personal(scanned_text(line)))))


def _stand_in(kind: str) -> str:
    if kind == Personal.HOME:
        return "\0"
    return ADDRESS_MASK


def anonymise(text: str) -> str:
    """Returns the text with `~` for each home folder, and `<email>` for each address.

    The rest of a Windows path gets forward slashes.
    """
    changed = replaced(text, find_personal, _stand_in)
    if changed is text:
        return text
    # Replacing dropped the hidden characters, so each NUL marks a home folder.
    return re.sub(r"\0((?:\\++[^\s\\\"'`\0]++)*+)", lambda home: "~" + re.sub(r"\\+", "/", home[1]), changed)


def anonymise_record(record: Record) -> Record:
    """Returns the record with every string anonymised, except its id."""
    return with_id_of(record, map_strings(record, anonymise))
