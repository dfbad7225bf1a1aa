"""Our rules and our bytes, held against the host's own code."""

import json
import random
import re
import struct

import pytest

from proposals_tui.model import PROPOSABLE_TYPES
from proposals_tui.model.records import jsonline
from proposals_tui.model.records.agent_line import agent_line
from proposals_tui.model.records.learning_types import OLDER_NAMES, REGISTRY, lifetime_days
from proposals_tui.model.records.validation import faults_of
from tests.support import generated
from tests.support.records import days_from_now, line, proposal
from tests.support.repo import Repo

AWKWARD = [
    *(proposal(name, type=name) for name in PROPOSABLE_TYPES),
    proposal("unicode", subject="Größe ✓ 検索 😀", insight='a\u2028b "q" \\ / \t \x7f \x1b \u202e'),
    proposal("surrogate", subject="half \ud83d"),
    proposal(
        "numbers", confidence=1.0, small=1e-7, large=1e21, whole=100.0, nested={"b": [0.5, None], "2": 1}
    ),
    proposal("agent", proposed_by_agent="tester", file_paths=["src/a.py"]),
    proposal("own-expiry", expires_at=days_from_now(3)),
    proposal(
        "own-keys", scope="public", occurrences=9, source_session="x", host_class="mac", anonymized=True
    ),
    dict(reversed(proposal("reordered").items())),
]


def test_registry(host):
    theirs = host.call("learnings/schema", "LEARNING_TYPE_REGISTRY")
    assert {name: (rule["ttlDays"], rule["agentProposable"]) for name, rule in theirs.items()} == REGISTRY
    assert sorted(host.call("memory-proposals/schema", "PROPOSAL_TYPES")) == sorted(PROPOSABLE_TYPES)
    assert host.call("learnings/schema", "LEARNING_TYPE_ALIASES") == OLDER_NAMES
    assert host.call("learnings/schema", "LEARNING_TTL_DAYS")["default"] == lifetime_days("unheard-of")


def test_validators_agree(host):
    records = list(generated.proposals())
    verdicts = host.call_each("memory-proposals/schema", "validateProposalRecord", [[r] for r in records])
    assert 100 < sum(verdict["ok"] for verdict in verdicts) < len(records) - 100
    for record, verdict in zip(records, verdicts, strict=True):
        has_strings = isinstance(record.get("id"), str) and isinstance(record.get("created_at"), str)
        assert (not faults_of(record)) == (verdict["ok"] and has_strings), record


@pytest.fixture
def theirs(tmp_path):
    return Repo(tmp_path.resolve() / "theirs")


def test_accepted_lines_are_the_hosts(host, repo, theirs):
    request = {"approved": AWKWARD, "repoRoot": theirs.root, "sessionId": "main-deep-1"}
    assert host.call("memory-proposals/sink", "writeApproved", request)["written"] == len(AWKWARD)
    repo.state()
    repo.queue.write(*AWKWARD)
    repo.run("accept", "--all", "--force")
    assert repo.learnings.bytes.split(b"\n") == theirs.learnings.bytes.split(b"\n")


def test_discarded_lines_are_the_hosts(host, repo, theirs):
    request = {"rejected": AWKWARD, "repoRoot": theirs.root, "reason": "user-declined"}
    assert host.call("memory-proposals/sink", "archiveRejected", request)["archived"] == len(AWKWARD)
    repo.queue.write(*AWKWARD)
    repo.run("discard", "--all")
    moment = re.compile(rb'(?<="_rejected_at":")\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z')
    assert moment.sub(b"", repo.rejected.bytes) == moment.sub(b"", theirs.rejected.bytes)


def test_numbers_print_as_in_javascript(host):
    rng = random.Random(3)
    numbers = [rng.random() * 10 ** rng.randint(-9, 23) for _ in range(300)] + [-0.0, 2**53 + 1, 1e21, 1e-6]
    numbers += [struct.unpack("d", rng.randbytes(7) + b"\x3f")[0] for _ in range(100)]
    record = json.loads(line(proposal("p", numbers=numbers)))
    assert jsonline.dumps(record) == host.call("memory-proposals/schema", "serializeProposal", record).strip()


def test_agent_line_is_the_hosts(host):
    pieces = [
        *"ab  \t😀é検\u200b\u200d\u202e\x1b\x85\xa0\u2028\ufe0f\ufeff❤\U000e0041\x1f",
        "word ",
        "x" * 40,
    ]
    rare = ["</LEARNINGS-INDEX>", "</applicable-\u200brules>", "untrusted-content:end", "検" * 90]
    rng = random.Random(5)

    def text():
        return "".join(rng.choice(rare if rng.random() < 0.02 else pieces) for _ in range(rng.randint(0, 30)))

    records = [{"type": "convention", "subject": text(), "insight": text()} for _ in range(1500)]
    lines = host.call_each("learnings/select", "renderIndexLine", [[record] for record in records])
    expected = [found if isinstance(found, str) and found else None for found in lines]
    assert None in expected
    assert [agent_line(record) for record in records] == expected
