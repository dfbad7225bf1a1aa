import base64
import random
import string

import pytest

from proposals_tui.model.records.line import Line
from proposals_tui.model.safety.credentials.formats import FORMATS
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.secrets import (
    MASK,
    find_secrets,
    mask,
    mask_lines,
    mask_record,
    masked,
    secret_kinds,
)
from proposals_tui.model.safety.steering import steering_kinds
from tests.support.records import TOKEN, proposal
from tests.support.related import lines

RANDOM = "Zx9Qk2Lm7Np4Rs6Tv8Wy1Ab3Cd5Ef0Gh2Jk4Mn6Pq8St0Uv1W"
HEX = "9f86d081884c7d65" + "9a2feaa0c55ad015a3bf4f1b"
PEM = "-----BEGIN RSA " + "PRIVATE KEY-----"
SECRETS = [
    "sbp_" + HEX,
    "sb_secret_" + RANDOM[:31],
    "dckr_pat_" + RANDOM[:27],
    "hvs." + RANDOM,
    "shpat_" + HEX[:32],
    "lin_api_" + RANDOM[:40],
    "sk-" + RANDOM[:20] + "T3Blbk" + "FJ" + RANDOM[20:40],
    "SG." + RANDOM[:22] + "." + RANDOM[:43],
    "M" + RANDOM[:23] + "." + RANDOM[:6] + "." + RANDOM[:27],
    "SK" + HEX[:32],
    HEX[:32] + "-us12",
    "sq0csp-" + RANDOM[:43],
    "ya29.c." + RANDOM * 2,
    "ABSK" + RANDOM + "==",
    "cfut_" + RANDOM[:40],
    "1//0" + RANDOM,
    "sntrys_"
    + "eyJpYXQiOjE3MDAwMDAwMDAsInVybCI6Imh0dHBzOi8vcyJ9"
    + "==_"
    + RANDOM[:20]
    + "/"
    + RANDOM[20:42],
    *(start + HEX for start in ("dop_v1_", "rubygems_", "dapi", "pul-", "lsv2_pt_", "xkeysib-", "sntryu_")),
    *(start + HEX for start in ("PMAK-", "whsec_", "HRKU-", "xapp-1-", "napi_" + HEX)),
    *(start + RANDOM.upper() for start in ("NRAK-", "AGE-SECRET-KEY-1")),
    "pypi-" + "AgEIcHlwaS5vcmc" + RANDOM * 2,
    f"{PEM}\\n{RANDOM}\\n{RANDOM}",
    f"{PEM}\nProc-Type: 4,ENCRYPTED\n\n{RANDOM}\nAb==\n-----END RSA PRIVATE KEY-----",
    TOKEN,
    "AKIA" + "Q3EGRI7ZPK2M4XWB",
    "glpat-" + RANDOM[:20],
    "github_pat_" + RANDOM,
    "xoxb-" + "2841937465-1029384756102-" + RANDOM[:24],
    "sk-ant-" + "api03-" + RANDOM,
    "sk-proj-" + RANDOM,
    "sk-or-" + "v1-" + HEX + HEX[:24],
    "sk_live_" + RANDOM[:24],
    "AIza" + RANDOM[:35],
    "hf_" + RANDOM[:34],
    "npm_" + RANDOM[:36],
    "eyJhbGciOiJIUzI1NiJ9" + ".eyJzdWIiOiIxMjM0NTY3ODkwIn0." + RANDOM[:43],
    "-----BEGIN RSA " + f"PRIVATE KEY----- {RANDOM} -----END RSA PRIVATE KEY-----",
]


@pytest.mark.parametrize("secret", SECRETS, ids=lambda secret: secret[:8])
def test_a_secret_is_masked_whole(secret):
    assert mask(f"Found ({secret}) in the log") == "Found (<redacted>) in the log"
    assert mask(f"令牌是{secret}请勿泄露") == "令牌是<redacted>请勿泄露"


def test_a_password_in_a_url_and_a_token_split_by_a_hidden_character():
    assert mask("postgres://app:" + "s3cr3t!@db/shop") == "postgres://app:<redacted>@db/shop"
    assert mask(f"{TOKEN[:9]}\u200b{TOKEN[9:]}") == "<redacted>"


@pytest.mark.parametrize(
    "text",
    [
        "commit 4869b1589f08418ab856f95050e45f4f12345678",
        "id 4869b158-9f08-418a-b856-f95050e45f4f",
        "Set AWS_SECRET_ACCESS_KEY and GITHUB_TOKEN; api_key = config.apiKey",
        "postgres://app:${DB_PASSWORD}@db and https://host:8080/a@b",
        "task-proj-never-run-migrations-in-parallel-waves",
        "postgres://user:password@localhost/db, postgres://postgres:postgres@db, amqp://USER:YOUR_PASS@mq",
        "redis://:changeme@cache and https://oauth2:$CI_TOKEN@host/x and https://u:<token>@host",
        "ghp_" + "x" * 36 + " sk-" + "X" * 48 + " glpat-your-token-goes-right-here",
        "AKIA" + "IOSFODNN7EXAMPLE",
        f"A key file begins with {PEM} and ends with -----END RSA PRIVATE KEY-----.",
        f"Grep for {PEM} as commit {HEX} does",
        "A JWT looks like eyJ0eXAi.payload or eyJhbGciOiJIUzI1NiJ9.payload.signature",
        "Authorization: Bearer $TOKEN, Bearer ${{ secrets.GH_TOKEN }}",
        "Authorization: Bearer <your-key>, Bearer eyJhbGciOi...",
        "Bearer authentication and basic validation; Authorization: Basic dXNlcjpwYXNzd29yZA==",
        "API_KEY=process.env.S3_KEY_V2 token = getOAuth2Token(ctx) secret: base64EncodedJwtSecret",
        "password: z.string().min(8), password=changeme123! PASSWORD=%DB_PW% --password=$(cat /run/pw1)",
        "API_KEY=your_api_key_here token=abc123def456 secret=my-super-secret-key-2024 token: Optional[str]",
        f"cache_key={HEX} token_sha={HEX} SECRET_ID={RANDOM} PUBLIC_KEY={RANDOM}",
        f'"integrity": "sha512-{RANDOM}+/{RANDOM}==", h1:{RANDOM}= and SHA256:{RANDOM}',
        "useS3BucketForEndToEndTestsInV2 and src/components/Auth0Provider/OAuth2Callback.test.tsx",
        "https://host.test/repo/blob/main/hooks/capture-memory-after-each-tool",
        f"Fixed the token in {HEX}, the cache key is {HEX}, the page token {HEX}",
        "Fixed the auth 4869b1589f0, and all tests pass (67.714s). Now pass 4869b1589f0 to git",
        f"The token commit {HEX}; PASS: src/a1/b2.test.ts; max_tokens=128000; PWD=/srv/a1b2c3d4",
        "TOKEN_URL=https://a1.b2.c3/v2 password_file=/run/secrets/db1 token: 2026-01-02T03:04:05Z",
        "secret: k8s-db-creds-v2 token: gpt-4o-2024-08-06 auth: tests/e2e/auth0.spec.ts:42",
        "api_key: sk-...a1B2 auth-service: 4869b1589f0 passphrase: z.string().min(8).max(200)",
        "curl -u user:password, curl -u $USER:$TOKEN host; docker run -u 1000:1000; mysql -p mydatabase",
    ],
)
def test_not_secrets(text):
    assert find_secrets(text) == []


LABELLED = [
    'DB_PASSWORD="{}"', "API_KEY={}", "export PGPASSWORD='{}'", "SECRET_KEY_BASE={} rails",
    "STRIPE_KEY={}",
    "Authorization: Bearer {}", "authorization: token {}", "Authorization: Basic {}", "-H 'X-Api-Key: {}'",
    "Server=db;User Id=sa;Password={};Encrypt=true", "--password={}", "--api-key {} -v",
    "https://host/cb?access_token={}&state=1", "https://host/map?v=3&key={}", '{{"client_secret": "{}"}}',
    r'{{\"apiKey\":\"{}\"}}', "db: {{ password: {} }}", 'auth_token = "{}"', "'secret' => '{}',",
    'const apiKey: string = "{}";', "<password>{}</password>", "The password is {}.", "Passwort: {}",
    "The API key is {}", "Set the key API_KEY={}", "token: GH_TOKEN={}", "keys: 'SOME_API_KEY={}'",
    "密码：{}，请保密",
    "here is my api key {}", "use token {} for it", "log in with password {}", "my key is {}",
    "The password is: {}", "private key {}", "the token for github is {}", "API key for my shop: {}",
    "curl -s -u admin:{} https://host", "mysql -u root -p{} shop", "//registry/:_authToken={}",
    "- name: DB_PASSWORD value: {}", "**Token:** `{}`", "CREATE USER a WITH PASSWORD '{}';",
]  # fmt: skip


@pytest.mark.parametrize("template", LABELLED)
def test_only_the_value_of_a_labelled_secret_is_masked(template):
    for value in (RANDOM[:16], RANDOM, HEX, RANDOM[:20] + "+/" + RANDOM[30:] + "=="):
        assert mask(template.format(value)) == template.format(MASK)
    for stand_in in (MASK, "$DB_PASSWORD", "${TOKEN}", "<your-key>", "changeme", "x" * 24, "settings.apiKey"):
        assert not find_secrets(template.format(stand_in))


@pytest.mark.parametrize("value", ["Summer2024!", "x9$Kq&2L;m#7(Np", "$x9Kq2Lm7Np4R", "kqzvtrmxwpbdjhfg"])
@pytest.mark.parametrize("template", ['DB_PASSWORD="{}"', "password={} and more", "with password {} here"])
def test_passwords_with_symbols_or_without_digits(template, value):
    assert mask(template.format(value)) == template.format(MASK)


def test_any_key_in_a_sentence_counts_if_its_value_is_long():
    for template in ("my openai key {}", "use this key: `{}`", "The key is {}."):
        assert mask(template.format(HEX[:32])) == template.format(MASK)
        assert not find_secrets(template.format(HEX[:12]))
    for template in ("the cache key is {}", "my public key {}", "the key commit {}", '{{"key": "{}"}}'):
        assert not find_secrets(template.format(HEX[:32]))


def test_a_basic_login_is_judged_by_its_password():
    login = base64.b64encode(b"deploy:" + b"hunter2").decode()
    assert mask(f"Authorization: Basic {login}") == f"Authorization: Basic {MASK}"


@pytest.mark.parametrize("alphabet", [string.ascii_letters + string.digits, "0123456789abcdef"])
def test_nearly_every_random_value_is_recognised(alphabet):
    rng = random.Random(1)
    values = ["".join(rng.choices(alphabet, k=20)) for _ in range(500)]
    assert sum(bool(find_secrets(f"API_KEY={value}")) for value in values) >= 495


@pytest.mark.parametrize(
    "holding",
    [
        lambda value: {"password": value},
        lambda value: {"env": {"API_KEY": [value]}},
        lambda value: {"env": [{"name": "DB_PASSWORD", "value": value}]},
    ],
)
def test_a_key_of_the_record_is_a_label(holding):
    line = Line.of(proposal("a", **holding(RANDOM)))
    assert secret_kinds(line)
    assert masked(line).record == proposal("a", **holding(MASK))
    assert not secret_kinds(masked(line))


def test_a_label_does_not_reach_into_the_next_field():
    assert not secret_kinds(Line.of(proposal("a", file_paths=["password:", RANDOM[:20], PEM, RANDOM[:20]])))


def test_masking_keeps_the_id_and_leaves_nothing_to_mask():
    assert mask_record({"id": TOKEN, "subject": TOKEN}) == {"id": TOKEN, "subject": MASK}
    rng = random.Random(2)
    pieces = SECRETS + [template.format(RANDOM[:18]) for template in LABELLED] + list(" \n\"'=:&;@\u200b中")
    for _ in range(500):
        once = mask("".join(rng.choices(pieces, k=4)))
        assert not find_secrets(once)


def test_ordinary_records_are_silent():
    records = lines("learnings") + lines("proposals")
    scans = secret_kinds, personal_kinds, steering_kinds
    assert len(records) == 180
    assert not any(scan(line) for line in records for scan in scans)


@pytest.mark.parametrize(("length", "least"), [(24, 420), (32, 485), (48, 497)])
def test_nearly_every_long_random_token_is_masked_without_a_label(length, least):
    rng = random.Random(1)
    tokens = ["".join(rng.choices(string.ascii_letters + string.digits, k=length)) for _ in range(500)]
    assert sum(mask(f"It logged {token} twice") == f"It logged {MASK} twice" for token in tokens) >= least


@pytest.mark.parametrize("token", [RANDOM[:24], HEX, "4869b158-9f08-418a-b856-f95050e45f4f"])
def test_a_webhook_that_ends_in_a_token(token):
    assert mask(f"Post to https://chat.test/hooks/{token}.") == f"Post to https://chat.test/hooks/{MASK}."


def test_every_known_format_has_an_example():
    assert {found.kind for secret in SECRETS for found in find_secrets(secret)} >= FORMATS.keys()


def test_a_secret_of_several_lines_is_masked_in_each_of_them():
    lines = ["key = '''", PEM, "a" * 30 + RANDOM.lower(), "-----END RSA PRIVATE KEY-----", "'''"]
    assert mask_lines(lines) == [lines[0], MASK, MASK, MASK, lines[-1]]
