"""Which learning a correction is set against, once the one that it names has been superseded."""

from collections.abc import Container, Mapping

from proposals_tui.model.records.line import Line


def in_its_place(id_: str, stored: Container[str], archive: Mapping[str, Line]) -> str:
    """Returns the id if it is stored, and else that of its last successor, which need not be stored."""
    seen = set()
    while id_ not in stored and id_ in archive and id_ not in seen:
        seen.add(id_)
        id_ = str(archive[id_].record.get("_superseded_by", id_))
    return id_
