"""The files that a command line writes by `>`, `tee`, `sed -i` or a patch that it spells out."""

from __future__ import annotations

import re

from proposals_tui.model.delivery.writes import Write, writes_in_diff, writes_in_patch

TYPE_CHECKING = False
if TYPE_CHECKING:
    from proposals_tui.model.delivery.shell.syntax import Command

_SUBSTITUTION = r"(?<![A-Za-z])s([/|#@,:!~%])((?:\\.|(?!\1)[^\\])*+)\1((?:\\.|(?!\1)[^\\])*+)\1"
_INSERTION = r"(?s)(?:^|[/\d$])\s?[aic][\\ ](.*)"
# With these, a diff is only looked at, or is taken back.
_WITHOUT_APPLYING = frozenset(["--check", "--dry-run", "--stat", "--numstat", "-R", "--reverse"])
_LONGEST_SCRIPT = 5000
_MOST_PIPES = 10


def writes_of(command: Command) -> list[Write]:
    """Returns what the command writes. A path is from the command's folder, and may be a glob."""
    arguments = command.words[1:]
    writes = [
        Write(file, _printed_by(command), "" if ">>" in operator else None)
        for operator, file in command.redirections
        if ">" in operator
    ]
    if command.program == "tee":
        old = "" if "-a" in arguments or "--append" in arguments else None
        text = _printed_by(command)
        writes += [Write(file, text, old) for file in arguments if not file.startswith("-")]
    elif command.program in ("sed", "gsed"):
        writes += _writes_of_sed(arguments)
    elif command.program == "apply_patch":
        writes += writes_in_patch(command.input or "\n".join(arguments))
    elif _applies_a_diff(command):
        writes += writes_in_diff(command.input or _printed_by(command.piped_from or command))
    return writes


def _applies_a_diff(command: Command) -> bool:
    is_patcher = command.program == "patch" or (command.program == "git" and "apply" in command.words)
    return is_patcher and _WITHOUT_APPLYING.isdisjoint(command.words)


def _printed_by(command: Command) -> str:
    """Returns what the command prints, as far as the command line spells that out."""
    for _ in range(_MOST_PIPES):
        if command.program in ("echo", "printf"):
            return " ".join(command.words[1:])
        if command.program not in ("cat", "tee"):
            break
        if command.input or not command.piped_from:
            return command.input
        command = command.piped_from
    return ""


def _writes_of_sed(arguments: list[str]) -> list[Write]:
    scripts, files = [], []
    is_in_place = False
    words = filter(None, arguments)  # on macOS, an empty word follows -i
    for word in words:
        is_in_place = is_in_place or bool(re.match(r"--in-place|-[Enrsuz]*i", word))
        if re.fullmatch(r"--expression|--file|-[Einrsuz]*[ef]", word):
            scripts.append(next(words, ""))
        elif word.startswith("--expression="):
            scripts.append(word.partition("=")[2])
        elif not word.startswith("-"):
            files.append(word)
    if not (is_in_place and files):
        return []
    script = ("\n".join(scripts) or files.pop(0))[:_LONGEST_SCRIPT]
    pairs = [(old, new) for _, old, new in re.findall(_SUBSTITUTION, script)]
    pairs = pairs or [("", new) for new in re.findall(_INSERTION, script)]
    old = "\n".join(old for old, _ in pairs).replace("\\", "")
    new = "\n".join(new for _, new in pairs).replace("\\", "")
    return [Write(file, new, old) for file in files]
