"""The limits of the proposal schema, for the model and for code that must start without pydantic."""

import re
import time

from proposals_tui.model.records.clock import stamp
from proposals_tui.model.records.jsonline import Record

LIMITS = {"subject": 100, "insight": 2000, "evidence": 5000}
MOST_PATHS, LONGEST_PATH = 20, 256  # of the host's command for proposing, and not of the schema
MOST_GLOBS, MOST_CUES, LONGEST_CUE = 20, 8, 60
MOST_GUARDS, LONGEST_GUARD = 6, 200
NOT_IN_PATHS = r"[\r\n*?\[\]{}]"
_find_forbidden = re.compile(NOT_IN_PATHS).search


def are_paths(paths: list[str] | None) -> bool:
    """Tells whether the host takes this as `file_paths`."""
    return bool(paths and all(paths) and not _find_forbidden("".join(paths)))


def new_record(fields: Record) -> Record:
    """Returns these fields with a fresh id, the present time and the schema's version."""
    from uuid import uuid4

    return {"id": str(uuid4()), "created_at": stamp(time.time()), **fields, "schema_version": 1}
