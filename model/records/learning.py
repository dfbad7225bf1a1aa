"""The tolerant model of a stored learning."""

from collections.abc import Mapping
from typing import Any, Self

from pydantic import BaseModel, ConfigDict

from proposals_tui.model.records.fields import confidence_of, id_of, paths_of, text_of, type_of


class Learning(BaseModel):
    """A stored learning of any shape, under today's field names. `record` is what the file holds."""

    model_config = ConfigDict(frozen=True)

    id: str
    type: str
    subject: str
    insight: str
    evidence: str
    confidence: float | None
    file_paths: list[str]
    record: dict[Any, Any]

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        stored = dict(record)
        return cls(
            id=id_of(stored),
            type=type_of(stored),
            subject=text_of(stored, "subject"),
            insight=text_of(stored, "insight"),
            evidence=text_of(stored, "evidence"),
            confidence=confidence_of(stored),
            file_paths=paths_of(stored),
            record=stored,
        )
