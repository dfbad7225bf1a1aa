"""Running the person's own editor."""

import os
import shlex
import subprocess
from pathlib import Path

from proposals_tui.store.git.editor import editor_arguments

_NOT_RUN = (126, 127)  # the shell's exit codes


def run_editor(file: Path, line: int | None = None) -> str:
    """Opens the file in the person's editor, and returns a sentence if that went wrong.

    It never raises: an exception here would hang the suspended app.
    """
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        if not shlex.split(command):
            command = "vi"
        words = shlex.split(command)
        place = editor_arguments(words, file, line)[len(words) :]
        # As git does: the shell reads the person's own setting, and never the file's name.
        code = subprocess.run(["sh", "-c", f'{command} "$@"', "sh", *place], check=False).returncode
        if code in _NOT_RUN:
            raise OSError("the shell can't find or start it")
    except (OSError, ValueError, KeyboardInterrupt) as error:
        return f"Can't run the editor “{command}”: {error}. Set $VISUAL or $EDITOR."
    if code:
        return f"The editor ended with code {code}."
    return ""
