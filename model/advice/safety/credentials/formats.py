"""Credentials that their format gives away: detect-secrets' patterns, and the formats that it lacks.

Only the patterns are borrowed. Its scanner, which can verify a secret over the network, never runs.
"""

import re
from collections.abc import Iterator
from functools import cache
from importlib import import_module
from typing import NamedTuple

from proposals_tui.model.advice.safety.credentials.values import is_filler
from proposals_tui.model.advice.safety.scanning import Cue, Finding, lazy


class Format(NamedTuple):
    """Tried only on a text in which one of the `signs` stands in a long word."""

    kind: str
    signs: str
    source: str


class Borrowed(NamedTuple):
    """Imported only for a text with a long word that `sign` matches: the import is slow."""

    module: str
    detector: str
    sign: str


# Its keyword and entropy detectors flag commit hashes and variable names. Its JWT, OpenAI and Slack
# patterns take quadratic time, and its private key patterns flag a sentence that names the header.
BORROWED = (
    Borrowed("aws", "AWSKeyDetector", r"A(?:3T.|BIA|CCA|KIA|SIA)[0-9A-Z]{16}|[\"'][\w/+]{40}[\"']"),
    Borrowed("azure_storage_key", "AzureStorageKeyDetector", r"AccountKey="),
    Borrowed("discord", "DiscordBotTokenDetector", r"\.[\w-]{6}\.[\w-]{27}"),
    Borrowed("github_token", "GitHubTokenDetector", r"gh[pousr]_\w{36}"),
    Borrowed(
        "gitlab_token", "GitLabTokenDetector", r"gl(?:pat|dt|ft|soat|rt|cbt|imt|ptt|agent|oas)-|GR1348941"
    ),
    Borrowed("mailchimp", "MailchimpDetector", r"-us\d"),
    Borrowed("pypi_token", "PypiTokenDetector", r"pypi-AgE"),
    Borrowed("sendgrid", "SendGridDetector", r"SG\.[\w-]{22}\."),
    Borrowed("square_oauth", "SquareOAuthDetector", r"sq0csp-"),
    Borrowed("stripe", "StripeDetector", r"k_live_\w{24}"),
    Borrowed("telegram_token", "TelegramBotTokenDetector", r":(?<=\d{8}:)[\w-]{35}"),
    Borrowed("twilio", "TwilioKeyDetector", r"AC[a-z0-9]{32}|SK[a-z0-9]{32}"),
)
# A key has a capital or digit among its first characters; a kebab-case subject does not.
_RANDOM = r"(?=[\w-]{0,40}[A-Z]|[\w-]{0,40}[a-z0-9]{20})"
FORMATS = (
    Format(
        "Model Provider Key",
        "sk-",
        rf"sk-(?:ant|proj|svcacct|admin|or|lf|None)-{_RANDOM}[\w-]{{20,}}|sk-[A-Za-z0-9]{{32,}}"
        r"|sk-[\w-]{20,200}?T3BlbkFJ",
    ),
    # The first part is consumed even where no token follows, so that it is read only once.
    Format("JSON Web Token", "eyJ", r"(?P<secret>eyJ[\w=-]{8,}+\.[\w=-]*+(?:\.[\w=+/-]{16,}+)+)|eyJ[\w=-]*"),
    Format("Slack Token", "xox", r"xox[a-fopsr]-(?:\d{1,20}-){1,5}[A-Za-z0-9]{8,}"),
    Format("Slack Token", "xapp-", r"xapp-\d-[\w-]{20,}"),
    Format(
        "Slack Webhook",
        "hooks.slack",
        r"hooks\.slack\.com/(?:services|workflows|triggers)/(?P<secret>T[\w/]{24,})",
    ),
    Format("Discord Webhook", "/webhooks/", r"discord(?:app)?\.com/api/webhooks/\d+/(?P<secret>[\w-]{40,})"),
    Format("Hugging Face Token", "hf_", r"hf_[A-Za-z0-9]{30,}"),
    Format("Groq Key", "gsk_", r"gsk_[A-Za-z0-9]{40,}"),
    Format("xAI Key", "xai-", r"xai-[A-Za-z0-9]{40,}"),
    Format("Perplexity Key", "pplx-", r"pplx-[A-Za-z0-9]{40,}"),
    Format("Replicate Token", "r8_", r"r8_[A-Za-z0-9]{30,}"),
    Format("NVIDIA Key", "nvapi-", rf"nvapi-{_RANDOM}[\w-]{{40,}}"),
    Format("LangSmith Key", "lsv2_", r"lsv2_(?:pt|sk)_[0-9a-f]{32}"),
    Format("Pinecone Key", "pcsk_", rf"pcsk_{_RANDOM}\w{{40,}}"),
    Format("Tavily Key", "tvly-", r"tvly-(?:dev-|prod-)?[A-Za-z0-9]{32,}"),
    Format("GitHub Token", "github_pat_", r"github_pat_\w{36,}"),
    Format("GitLab Token", "glpat-", rf"glpat-{_RANDOM}[\w-]{{51,}}"),
    Format("Google API Key", "AIza", r"AIza[\w-]{35}"),
    Format("Google OAuth Secret", "GOCSPX-", r"GOCSPX-[\w-]{24,}"),
    Format("Google OAuth Token", "ya29.", r"ya29\.[\w-]{30,}"),
    Format("DigitalOcean Token", "_v1_", r"do[por]_v1_[0-9a-f]{64}"),
    Format("npm Token", "npm_", r"npm_[A-Za-z0-9]{36}"),
    Format("RubyGems Key", "rubygems_", r"rubygems_[0-9a-f]{48}"),
    Format("Docker Token", "dckr_", rf"dckr_[po]at_{_RANDOM}[\w-]{{24,}}"),
    Format("Stripe Key", "k_test_", r"[rs]k_test_[A-Za-z0-9]{24,}"),
    Format("Stripe Webhook Secret", "whsec_", r"whsec_[A-Za-z0-9+/]{24,}"),
    Format("Supabase Token", "sbp_", r"sbp_(?:v\d_|oauth_)?[A-Za-z0-9]{32,}"),
    Format("Supabase Key", "sb_secret_", rf"sb_secret_{_RANDOM}[\w-]{{20,}}"),
    Format("Vercel Token", "vcp_|vck_|vci_|vca_|vcr_", r"vc[pkiar]_[A-Za-z0-9]{24,}"),
    Format("Netlify Token", "nfp_", r"nfp_[A-Za-z0-9]{32,}"),
    Format("Fly.io Token", "fo1_|fm2_", rf"(?:fo1|fm2)_{_RANDOM}[\w+/-]{{40,}}"),
    Format("Heroku Key", "HRKU-", r"HRKU-[\w-]{36,}"),
    Format("PlanetScale Token", "pscale_", rf"pscale_(?:tkn|pw|oauth)_{_RANDOM}[\w-]{{32,}}"),
    Format("Neon Key", "napi_", r"napi_[a-z0-9]{48,}"),
    Format("Databricks Token", "dapi", r"dapi[0-9a-f]{32}"),
    Format("Vault Token", "hvs.|hvb.", rf"hv[sb]\.{_RANDOM}[\w-]{{24,}}"),
    Format("Terraform Token", ".atlasv1.", r"[A-Za-z0-9]{14}\.atlasv1\.[\w-]{60,}"),
    Format("Pulumi Token", "pul-", r"pul-[0-9a-f]{40}"),
    Format("Doppler Token", "dp.", r"dp\.(?:pt|st|sa|ct)\.(?:[\w-]{2,35}\.)?[A-Za-z0-9]{40,}"),
    Format("1Password Token", "ops_eyJ", r"ops_eyJ[\w+/-]{40,}"),
    Format("age Key", "AGE-SECRET", r"AGE-SECRET-KEY-1[A-Z0-9]{58}"),
    Format("Tailscale Key", "tskey-", rf"tskey-{_RANDOM}[\w-]{{30,}}"),
    Format("Sentry Token", "sntry", r"sntry[su]_[A-Za-z0-9+/]{40,}"),
    Format("Grafana Token", "glsa_|glc_", r"gl(?:sa|c)_[A-Za-z0-9+/]{32,}"),
    Format("New Relic Key", "NRAK-", r"NRAK-[A-Z0-9]{27}"),
    Format("Postman Key", "PMAK-", r"PMAK-[0-9a-f]{24}-[0-9a-f]{34}"),
    Format("Shopify Token", "shp", r"shp(?:at|ca|pa|ss)_[0-9a-fA-F]{32}"),
    Format("Atlassian Token", "ATATT", r"ATATT3[\w-]{40,}"),
    Format("Linear Key", "lin_api_", r"lin_api_[A-Za-z0-9]{32,}"),
    Format("Notion Token", "ntn_", r"ntn_[A-Za-z0-9]{40,}"),
    Format("Figma Token", "figd_", rf"figd_{_RANDOM}[\w-]{{36,}}"),
    Format("Brevo Key", "xkeysib-", r"xkeysib-[0-9a-f]{64}"),
)
_SIGNS = [(sign, known) for known in FORMATS for sign in known.signs.split("|")]
_ANY_BORROWED_SIGN = lazy("|".join(borrowed.sign for borrowed in BORROWED), re.ASCII)
_SHORTEST_TOKEN = 20
# Names, paths and UUIDs are the usual long words. No token is made of such short, plain parts.
_PLAIN_WORD = lazy(
    r"[(`\"']{0,2}(?:[A-Z]?[a-z]{1,15}+[-_/.]{1,2}+)++[a-z]{0,15}+[`\"'),.;:]{0,3}"
    r"|[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|\d{4}-\d\d-\d\dT[\d:.]{8,15}Z"
)
_REST_OF_TOKEN = lazy(r"[\w+=-]*+(?:\.[\w+=-]{16,}+|\.\d\d\.\w{9}\b)*+", re.ASCII)
_WORD_BEFORE = lazy(r"(?<=[A-Za-z])(?<!\\[nrt])(?<!%[0-9A-F]{2})(?<!\dm)(?<!\\u[0-9a-f]{4})[A-Za-z]")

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


@cache
def _own(source: str) -> re.Pattern[str]:
    return re.compile(source, re.ASCII)


@cache
def _borrowed(borrowed: Borrowed) -> list[tuple[str, re.Pattern[str]]]:
    """Made ASCII, or a token with Chinese right after it would count as the start of a longer word."""
    detector = getattr(import_module(f"detect_secrets.plugins.{borrowed.module}"), borrowed.detector)
    return [
        (detector.secret_type, re.compile(pattern.pattern, pattern.flags & ~re.UNICODE | re.ASCII))
        for pattern in detector.denylist
    ]


def every_format() -> list[tuple[str, re.Pattern[str]]]:
    own = [(known.kind, _own(known.source)) for known in FORMATS]
    return own + [pair for borrowed in BORROWED for pair in _borrowed(borrowed)]


def _likely_formats(text: str) -> Iterator[tuple[str, re.Pattern[str]]]:
    long_words = [word for word in text.split() if len(word) >= _SHORTEST_TOKEN]
    if unusual := " ".join([word for word in long_words if not _PLAIN_WORD().fullmatch(word)]):
        for known in dict.fromkeys([known for sign, known in _SIGNS if sign in unusual]):
            yield known.kind, _own(known.source)
        if _ANY_BORROWED_SIGN().search(unusual):
            for borrowed in BORROWED:
                if _own(borrowed.sign).search(unusual):
                    yield from _borrowed(borrowed)


def _tokens(text: str, kind: str, pattern: re.Pattern[str]) -> Iterator[Finding]:
    position = 0
    while match := pattern.search(text, position):
        position = match.end()
        if "secret" in pattern.groupindex:
            if match["secret"] and not is_filler(match["secret"]):
                yield Finding(*match.span("secret"), kind)
        elif match.lastindex and len(match[1] or "") >= _SHORTEST_TOKEN:  # the rest is the token's label
            if not is_filler(match[1]):
                yield Finding(*match.span(1), kind)
        elif not _WORD_BEFORE().match(text, match.start()) and not is_filler(match[0]):  # "task-" holds "sk-"
            # Some patterns match only as much of a token as it takes to recognise it.
            rest = _REST_OF_TOKEN().match(text, position)
            position = rest.end() if rest else position
            yield Finding(match.start(), position, kind)


def known_formats(text: str) -> Iterator[Finding]:
    for kind, pattern in _likely_formats(text):
        yield from _tokens(text, kind, pattern)
    for match in PRIVATE_KEY.matches(text):
        if not is_filler(match[0][:80]):
            before = text[max(0, match.start() - 5) : match.start()]
            dashes = len(before) - len(before.rstrip("-"))
            yield Finding(match.start() - dashes, match.end(), "Private Key")
    for match in PUTTY_KEY.matches(text):
        yield Finding(*match.span("secret"), "Private Key")
