"""Finding and masking credentials: detect-secrets' patterns, and the formats that it lacks.

Only the patterns are borrowed. Its scanner, which can verify a secret over the network, never runs.
"""

import re
from functools import cache, lru_cache
from importlib import import_module
from typing import NamedTuple

from proposals_tui.model.records.jsonline import Record, map_strings, strings
from proposals_tui.model.records.line import Line
from proposals_tui.model.records.text import strip_hidden

MASK = "<redacted>"  # valid in every field, paths included

# Its keyword and entropy detectors are left out: they flag commit hashes and variable names.
_BORROWED = {
    "aws": "AWSKeyDetector",
    "azure_storage_key": "AzureStorageKeyDetector",
    "discord": "DiscordBotTokenDetector",
    "github_token": "GitHubTokenDetector",
    "gitlab_token": "GitLabTokenDetector",
    "jwt": "JwtTokenDetector",
    "mailchimp": "MailchimpDetector",
    "openai": "OpenAIDetector",
    "private_key": "PrivateKeyDetector",
    "pypi_token": "PypiTokenDetector",
    "sendgrid": "SendGridDetector",
    "slack": "SlackDetector",
    "square_oauth": "SquareOAuthDetector",
    "stripe": "StripeDetector",
    "telegram_token": "TelegramBotTokenDetector",
    "twilio": "TwilioKeyDetector",
}
# A key has a capital or digit among its first characters; a kebab-case subject does not.
_RANDOM = r"(?=[\w-]{0,40}[A-Z]|[\w-]{0,40}[a-z0-9]{20})"
_ADDED = [
    (
        "Private Key",
        r"(?s)-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----"
        r"(?:.{0,8000}?-----END [A-Z0-9 ]{0,30}-----|(?:(?:\s|\\n)*[\w+/=]{16,})*)",
    ),
    ("Password in a URL", r"://[^\s:/@]{0,200}:(?P<secret>[^\s/]{1,200})@[\w\[]"),
    ("Model Provider Key", rf"sk-(?:ant|proj|svcacct|admin|or)-{_RANDOM}[\w-]{{20,}}|sk-[A-Za-z0-9]{{32,}}"),
    ("Hugging Face Token", r"hf_[A-Za-z0-9]{30,}"),
    ("Groq Key", r"gsk_[A-Za-z0-9]{40,}"),
    ("xAI Key", r"xai-[A-Za-z0-9]{40,}"),
    ("Perplexity Key", r"pplx-[A-Za-z0-9]{40,}"),
    ("Replicate Token", r"r8_[A-Za-z0-9]{30,}"),
    ("GitHub Token", r"github_pat_\w{36,}"),
    ("Google API Key", r"AIza[\w-]{35}"),
    ("Google OAuth Secret", r"GOCSPX-[\w-]{24,}"),
    ("Google OAuth Token", r"ya29\.[\w-]{30,}"),
    ("DigitalOcean Token", r"do[por]_v1_[0-9a-f]{64}"),
    ("npm Token", r"npm_[A-Za-z0-9]{36}"),
    ("Slack Token", r"xapp-\d-[\w-]{20,}"),
    ("Stripe Key", r"sk_test_[A-Za-z0-9]{24,}"),
    ("Stripe Webhook Secret", r"whsec_[A-Za-z0-9+/]{24,}"),
    ("Discord Webhook", r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{40,})"),
    (
        "AWS Secret Key",
        r"(?i:secret_?access_?key)[\"']?\s{0,3}[=: ]\s{0,3}[\"']?(?P<secret>[A-Za-z0-9/+]{40})",
    ),
]
_PLACEHOLDER = re.compile(r"\$[A-Z_]+|\$?\{.*\}|\$\(.*\)|<.*>|%\w+%|%s|\*+|…|\.+|(?i:x{3,})")
_REST_OF_TOKEN = re.compile(r"[\w+=-]*(?:\.[\w+=-]{16,})*", re.ASCII)


class Secret(NamedTuple):
    start: int
    end: int
    kind: str


@cache
def patterns() -> list[tuple[str, re.Pattern[str]]]:
    """Loaded on first use, since the import takes longer than a whole command otherwise does."""
    detectors = [
        getattr(import_module(f"detect_secrets.plugins.{module}"), name) for module, name in _BORROWED.items()
    ]
    borrowed = [(detector.secret_type, pattern) for detector in detectors for pattern in detector.denylist]
    return [(kind, re.compile(source, re.ASCII)) for kind, source in _ADDED] + borrowed


def find_secrets(text: str) -> list[Secret]:
    found = []
    for kind, pattern in patterns():
        for match in pattern.finditer(text):
            if "secret" in pattern.groupindex:
                if not _PLACEHOLDER.fullmatch(match["secret"]):
                    found.append(Secret(*match.span("secret"), kind))
            elif not _continues_a_word(text, match):
                # Some patterns match only as much of a token as it takes to recognise it.
                rest = _REST_OF_TOKEN.match(text, match.end())
                found.append(Secret(match.start(), rest.end() if rest else match.end(), kind))
    return sorted(found)


def _continues_a_word(text: str, match: re.Match[str]) -> bool:
    """As in "task-…", which holds "sk-…". A written-out "\\n" is no part of a word."""
    before = text[max(0, match.start() - 2) : match.start()]
    joined = before[-1:].isascii() and before[-1:].isalpha() and before[:1] != "\\"
    return joined and match[0][0].isalpha()


@lru_cache(maxsize=16_384)
def secret_kinds(line: Line) -> list[str]:
    # Hidden characters are dropped first, as the host drops them before agents read the text.
    text = "\n".join(map(strip_hidden, strings(line.record)))
    return list(dict.fromkeys(secret.kind for secret in find_secrets(text)))


def mask(text: str) -> str:
    plain = strip_hidden(text)
    pieces, position = [], 0
    for secret in find_secrets(plain):
        if secret.start >= position:
            pieces += [plain[position : secret.start], MASK]
        position = max(position, secret.end)
    return "".join(pieces) + plain[position:] if pieces else text


def mask_record(record: Record) -> Record:
    """The id stays as it is: it ties the record to its proposal."""
    return dict(map_strings(record, mask)) | ({"id": record["id"]} if "id" in record else {})


def masked(line: Line) -> Line:
    return Line.of(mask_record(line.record)) if secret_kinds(line) else line
