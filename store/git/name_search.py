"""Asking git where names of code are, and were. One process answers for any number of them."""

import os
from collections.abc import Collection
from pathlib import Path

from proposals_tui.model.advice.cited.names import lines_with
from proposals_tui.model.files import layout
from proposals_tui.store.git.branches import PLAIN_PATCH
from proposals_tui.store.git.git import git

_NOT_CODE = (f"{layout.STORE}/", ".claude/rules/")  # these hold the lessons themselves


def files_with(root: Path, names: Collection[str]) -> dict[str, list[str]] | None:
    """Returns, for each name, the tracked files that have it as a whole word, or None if git can't say."""
    pattern = "|".join(names).encode()
    options = (
        "-I",
        "-o",
        "-w",
        "-z",
        "-E",
        "--no-color",
        "--no-line-number",
        "--no-column",
        "--no-full-name",
    )
    output = git(root, "grep", *options, "--no-textconv", "-f", "-", stdin=pattern, fine=(0, 1))
    if output is None:
        return None
    found: dict[str, list[str]] = {name: [] for name in names}
    for row in dict.fromkeys(os.fsdecode(output).split("\n")):
        path, _, name = row.partition("\0")
        if name in found and not path.startswith(_NOT_CODE):
            found[name].append(path)
    return found


def once_had(root: Path, suspects: Collection[tuple[str, str]]) -> set[tuple[str, str]]:
    """Returns those of the pairs of a path and a name where some commit put the name into that file."""
    paths = sorted({path for path, _ in suspects})
    names = sorted({name for _, name in suspects})
    asked = (*PLAIN_PATCH, "--format=", "--relative", "--no-prefix", "--no-renames", f"-G{'|'.join(names)}")
    found, path = set(), ""
    for row in os.fsdecode(git(root, "log", *asked, "--", *paths) or b"").split("\n"):
        if row.startswith("+++ "):
            path = row[4:].rstrip("\t")
        elif row.startswith("+"):
            found |= {(path, name) for name in names if lines_with(name, [row])}
    return found.intersection(suspects)
