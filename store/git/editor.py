"""The command that opens a file at a line in a person's editor."""

import os
from pathlib import Path

_PLUS_LINE = frozenset(
    {"vi", "vim", "nvim", "gvim", "mvim", "view", "nvi", "vis", "nano", "pico", "emacs", "emacsclient"}
    | {"mg", "micro", "kak", "joe", "mcedit", "gedit"}
)
_COLON_LINE = frozenset({"hx", "helix", "subl", "sublime_text", "zed", "zeditor"})
_GOTO = frozenset({"code", "code-insiders", "codium", "cursor", "windsurf"})
_LINE_OPTION = frozenset({"idea", "pycharm", "webstorm", "goland", "kate", "mate"})


def editor_arguments(editor: list[str], path: Path, line: int | None) -> list[str]:
    """Returns the command that opens the file at this line. An editor not known here gets the file alone."""
    file = str(path.absolute())  # so it can't begin with the "-" of an option or the "+" of a vi command
    program = os.path.basename(editor[0]).partition(".")[0] if editor else ""  # Debian has vim.basic
    if line and program in _PLUS_LINE:
        return [*editor, f"+{line}", file]
    if line and program in _COLON_LINE:
        return [*editor, f"{file}:{line}"]
    if line and program in _GOTO:
        return [*editor, "--goto", f"{file}:{line}"]
    if line and program in _LINE_OPTION:
        return [*editor, "--line", str(line), file]
    return [*editor, file]
