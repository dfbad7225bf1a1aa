import copy
import json
import uuid

import jsonschema
import pytest

from proposals_tui.model import InvalidRecord, Learning, Proposal
from proposals_tui.model.records.clock import parse_time
from proposals_tui.model.records.limits import LIMITS
from proposals_tui.model.records.proposal import broken_rules
from proposals_tui.model.records.validation import _is_plainly_valid
from tests.support import generated
from tests.support.records import line, older_shapes, proposal, without


def faults(record):
    with pytest.raises(InvalidRecord) as raised:
        Proposal.from_record(record)
    return raised.value.faults


def test_all_faults_come_together_in_words():
    record = without(proposal("p", confidence="0.8", subject="", insight="a\nb"), "evidence")
    assert faults(record) == [
        "subject is empty",
        "insight holds a line break",
        "evidence is missing",
        'confidence must be a number from 0 to 1, not "0.8"',
    ]


def test_lengths_count_utf16_units():
    assert Proposal.from_record(proposal("p", subject="😀" * 50)).subject == "😀" * 50
    assert faults(proposal("p", subject="😀" * 51)) == [
        "subject is 102 characters long, and the limit is 100"
    ]


def test_a_line_comes_back_with_its_unknown_keys_and_their_order():
    record = {"zeta": [1, None]} | dict(reversed(proposal("p", subject="half \ud83d", confidence=1).items()))
    parsed = Proposal.from_line(line(record))
    assert parsed.to_line().encode() + b"\n" == line(record)
    assert copy.deepcopy(parsed).to_line() == parsed.to_line()
    assert {parsed} == {Proposal.from_record(dict(sorted(record.items())))}


def test_an_unreadable_line_is_an_invalid_record():
    with pytest.raises(InvalidRecord, match="null, not an object"):
        Proposal.from_line("null")


def test_the_factory_stamps_id_and_time():
    made = Proposal.create(**without(proposal("p"), "id", "created_at", "schema_version"))
    assert uuid.UUID(made.id).version == 4
    assert parse_time(made.created_at) > parse_time(proposal("p")["created_at"])
    assert list(made.to_record()) == list(proposal("p"))


def test_the_shortcut_passes_exactly_what_the_model_does():
    for record in generated.proposals():
        assert _is_plainly_valid(record) == (not broken_rules(record)), record


def test_the_json_schema_agrees_with_the_model(repo):
    schema = json.loads(repo.run("schema").out)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    for record in generated.proposals():
        # JSON Schema counts code points, so an emoji must stand as two characters.
        in_units = record | {
            k: record[k].replace("😀", "xx") for k in LIMITS if isinstance(record.get(k), str)
        }
        assert validator.is_valid(in_units) == (not broken_rules(record)), record


def test_learnings_of_older_shapes_have_text_and_a_stable_handle():
    learnings = [Learning.from_record(record) for record in older_shapes()]
    assert all(found.insight for found in learnings)
    assert (learnings[0].type, learnings[0].subject) == ("anti-pattern", "cache-key")
    assert (learnings[1].file_paths, learnings[2].evidence) == (["a.py"], "one; two")
    assert Learning.from_record(older_shapes()[0] | {"confidence": 0.65}).id == learnings[0].id
    assert len({found.id for found in learnings}) == len(learnings)


@pytest.mark.parametrize("extra", [{}, {"proposed_by_agent": "tester", "file_paths": ["a"], "unknown": None}])
def test_pydantics_own_dumps_are_valid_proposals(extra):
    record = proposal("p", **extra)
    model = Proposal.from_record(record)
    assert Proposal.model_validate(model.model_dump()) == model
    assert Proposal.model_validate_json(model.model_dump_json()) == model
    assert json.loads(model.model_dump_json()) == record
    assert '"schema_version":1' in model.model_dump_json().replace("1.0", "")
    assert Proposal.model_json_schema(mode="serialization")["properties"].keys() >= proposal("p").keys()
