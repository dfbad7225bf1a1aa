import pytest

from proposals_tui.model.advice.secrets import find_secrets, mask
from tests.support.records import TOKEN

RANDOM = "Zx9Qk2Lm7Np4Rs6Tv8Wy1Ab3Cd5Ef0Gh2Jk4Mn6Pq8St0Uv1W"
SECRETS = [
    TOKEN,
    "AKIA" + "Q3EGRI7ZPK2M4XWB",
    "glpat-" + RANDOM[:20],
    "github_pat_" + RANDOM,
    "xoxb-" + "2841937465-1029384756102-" + RANDOM[:24],
    "sk-ant-" + "api03-" + RANDOM,
    "sk-proj-" + RANDOM,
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
    ],
)
def test_not_secrets(text):
    assert find_secrets(text) == []
