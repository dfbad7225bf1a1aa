"""The proposal schema, version 1, as the host defines it."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Self

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    SerializerFunctionWrapHandler,
    ValidationError,
    WithJsonSchema,
    model_serializer,
)
from pydantic_core import ErrorDetails

from proposals_tui.model.records import jsonline
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.learning_types import PROPOSABLE_TYPES
from proposals_tui.model.records.limits import LIMITS, NOT_IN_PATHS, are_paths, new_record
from proposals_tui.model.records.text import shortened, utf16_length


class InvalidRecord(ValueError):
    """A record that breaks the schema. `faults` has one sentence for each rule that it breaks."""

    def __init__(self, faults: Sequence[str]) -> None:
        super().__init__("; ".join(faults))
        self.faults = list(faults)


def _one_line(limit: int) -> Any:
    """Returns a validator for one line of text, which is neither empty nor longer than the limit."""

    def check(text: str) -> str:
        length = utf16_length(text)
        faults = []
        if not text:
            faults.append("is empty")
        elif length > limit:
            faults.append(f"is {length} characters long, and the limit is {limit}")
        if "\n" in text or "\r" in text:
            faults.append("holds a line break")
        if faults:
            raise ValueError(" and ".join(faults))
        return text

    return AfterValidator(check)


def _text_field(name: str) -> Any:
    """Returns the field that states this text's limits in the JSON schema."""
    rules: Record = {"minLength": 1, "maxLength": LIMITS[name], "not": {"pattern": r"[\r\n]"}}
    return Field(description=f"one line of 1 to {LIMITS[name]} characters", json_schema_extra=rules)


def _must(holds: Any) -> Any:
    """Returns a validator that refuses each value for which `holds` is false."""

    def check(value: object) -> object:
        if not holds(value):
            raise ValueError
        return value

    return AfterValidator(check)


def _drop_default(schema: Record) -> None:
    del schema["default"]  # an optional key may be absent, but never null


class Proposal(BaseModel):
    """A lesson that an agent asks to have remembered. Lengths count UTF-16 units."""

    model_config = ConfigDict(strict=True, extra="allow", frozen=True)
    _key_order: tuple[str, ...] = ()

    id: str = Field(description="a string")
    created_at: str = Field(description="a string")
    wave_id: Annotated[str, _must(bool)] = Field(
        description="a string that is not empty", json_schema_extra={"minLength": 1}
    )
    type: Annotated[str, _must(PROPOSABLE_TYPES.__contains__)] = Field(
        description=f"one of {', '.join(PROPOSABLE_TYPES)}", json_schema_extra={"enum": [*PROPOSABLE_TYPES]}
    )
    subject: Annotated[str, _one_line(LIMITS["subject"])] = _text_field("subject")
    insight: Annotated[str, _one_line(LIMITS["insight"])] = _text_field("insight")
    evidence: Annotated[str, _one_line(LIMITS["evidence"])] = _text_field("evidence")
    confidence: float = Field(ge=0, le=1, allow_inf_nan=False, description="a number from 0 to 1")
    schema_version: float = Field(ge=1, le=1, description="the number 1")
    proposed_by_agent: Annotated[
        str | None, _must(lambda name: name is not None), WithJsonSchema({"type": "string"})
    ] = Field(None, description="a string", json_schema_extra=_drop_default)
    file_paths: Annotated[
        list[str] | None,
        _must(are_paths),
        WithJsonSchema(
            {
                "type": "array",
                "minItems": 1,
                "items": {"type": "string", "minLength": 1, "not": {"pattern": NOT_IN_PATHS}},
            }
        ),
    ] = Field(
        None,
        description="a list of one or more paths, without line breaks or * ? [ ] { }",
        json_schema_extra=_drop_default,
    )

    @classmethod
    def create(
        cls,
        *,
        wave_id: str,
        type: str,
        subject: str,
        insight: str,
        evidence: str,
        confidence: float,
        proposed_by_agent: str | None = None,
        file_paths: Sequence[str] = (),
    ) -> Self:
        """Returns a new proposal, with a fresh id and the present time."""
        fields = {"wave_id": wave_id, "type": type, "subject": subject, "insight": insight}
        record = new_record(fields | {"evidence": evidence, "confidence": confidence})
        if proposed_by_agent is not None:
            record["proposed_by_agent"] = proposed_by_agent
        if file_paths:
            record["file_paths"] = list(file_paths)
        return cls.from_record(record)

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        """Returns the record as a proposal, with its unknown keys and its order. Raises InvalidRecord."""
        known = {key: value for key, value in record.items() if key in _RULES}
        if faults := broken_rules(known):
            raise InvalidRecord([*faults.values()])
        proposal = cls.model_validate(known)
        # Set by hand, because pydantic refuses a key that holds a lone surrogate.
        unknown = {key: value for key, value in record.items() if key not in known}
        object.__setattr__(proposal, "__pydantic_extra__", unknown)
        proposal._key_order = tuple(record)
        return proposal

    @classmethod
    def from_line(cls, line: str | bytes) -> Self:
        """Returns the proposal in this line of JSON. Raises InvalidRecord."""
        if isinstance(line, str):
            line = line.encode(errors="backslashreplace")
        try:
            return cls.from_record(jsonline.parse(line))
        except jsonline.UnreadableLine as error:
            raise InvalidRecord([str(error)]) from None

    @model_serializer(mode="wrap")
    def _as_the_host_writes_it(self, serialise: SerializerFunctionWrapHandler):  # type: ignore[no-untyped-def]
        """Returns the dump without null for an optional key, and with the version as an integer."""
        # It has no return type, since pydantic would take that for the schema.
        dumped = {
            key: value for key, value in serialise(self).items() if key not in _RULES or value is not None
        }
        if "schema_version" in dumped:
            dumped["schema_version"] = int(self.schema_version)
        return dumped

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Proposal) and self.to_record() == other.to_record()

    def __hash__(self) -> int:
        return hash(self.id)

    def to_record(self) -> Record:
        """Returns the proposal as a dict, with its keys in the order in which they were read."""
        values = {key: value for key, value in self if key not in _RULES or value is not None}
        values["schema_version"] = int(self.schema_version)
        order = [key for key in self._key_order if key in values]
        return dict.fromkeys(order) | values

    def to_line(self) -> str:
        """Returns the line that the host would write, without its newline."""
        return jsonline.encode(self.to_record()).decode()


_RULES = {name: field.description for name, field in Proposal.model_fields.items()}


def broken_rules(record: Record) -> dict[str, str]:
    """Returns a sentence for each field that is at fault."""
    if not record.keys() <= _RULES.keys():
        record = {key: value for key, value in record.items() if key in _RULES}
    try:
        Proposal.model_validate(record)
    except ValidationError as error:
        return {str(detail["loc"][0]): _in_words(detail, record) for detail in error.errors()}
    return {}


def _in_words(detail: ErrorDetails, record: Record) -> str:
    """Returns one of pydantic's errors as a sentence that names the field and its rule."""
    field = str(detail["loc"][0])
    if field not in record:
        return f"{field} is missing"
    if reason := str(detail.get("ctx", {}).get("error", "")):
        return f"{field} {reason}"
    value = record[field]
    if isinstance(value, float):
        found = repr(value)
    else:
        found = shortened(jsonline.dumps(value), 40)
    return f"{field} must be {_RULES[field]}, not {found}"
