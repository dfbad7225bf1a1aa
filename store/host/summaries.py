"""The host's per-wave intake counts: the only sign that agents' proposals were refused."""

import json
import os
import re
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from proposals_tui.model.files import layout
from proposals_tui.model.records.filters import natural_key
from proposals_tui.model.records.jsonline import object_in
from proposals_tui.store.disk import durable, paths
from proposals_tui.store.disk.store_folder import StoreFolder

_NAME = re.compile(r"proposals-summary-([^/\0]+)\.json")
_COUNTS = ("queued", "dropped", "below_floor", "fs_error")


def read_all(folder: StoreFolder) -> dict[str, str]:
    """Returns the text of each wave's summary, by file name."""
    try:
        names = sorted(filter(_NAME.fullmatch, os.listdir(folder.checked(layout.METRICS))), key=natural_key)
    except OSError:
        return {}
    return {name: paths.read_from_store(folder, f"{layout.METRICS}/{name}") for name in names}


def _counts(text: str) -> dict[str, int]:
    """Returns the counts in a summary's text, with 0 for each that is missing or no integer."""
    record = object_in(text)
    counts = dict.fromkeys(_COUNTS, 0)
    for name in _COUNTS:
        if type(record.get(name)) is int:
            counts[name] = record[name]
    return counts


def refused(folder: StoreFolder) -> dict[str, tuple[int, int]]:
    """Returns, for each wave that refused proposals, how many were over quota and how many met an error."""
    counts = {_NAME.sub(r"\1", name): _counts(text) for name, text in read_all(folder).items()}
    return {
        wave: (n["dropped"], n["fs_error"]) for wave, n in counts.items() if n["dropped"] or n["fs_error"]
    }


def count(folder: StoreFolder, wave: str, outcome: str) -> dict[str, int]:
    """Adds one to this outcome in the wave's summary file, and returns all the wave's counts."""
    name = f"proposals-summary-{wave}.json"
    counts = _counts(paths.read_from_store(folder, f"{layout.METRICS}/{name}"))
    counts[outcome] += 1
    _write(folder, name, json.dumps(counts, indent=2) + "\n")
    return counts


def delete(folder: StoreFolder, names: Iterable[str]) -> None:
    """Deletes the summaries with these file names. Any other name is ignored."""
    for name in filter(_NAME.fullmatch, names):
        with suppress(OSError):  # `check` reports one that stays
            Path(folder.checked(layout.METRICS), name).unlink()


def restore(folder: StoreFolder, summaries: Mapping[str, str]) -> None:
    """Writes these summaries back, by file name, where no such file exists."""
    for name in filter(_NAME.fullmatch, summaries):
        if not os.path.lexists(folder.watched(f"{layout.METRICS}/{name}")):
            _write(folder, name, summaries[name])


def _write(folder: StoreFolder, name: str, text: str) -> None:
    with suppress(OSError, ValueError):  # as in the host, a count never fails a proposal
        durable.replace_text(Path(folder.checked(f"{layout.METRICS}/{name}")), text)
