"""Running the person's own editor."""

import os
import shlex
import subprocess
from pathlib import Path

from proposals_tui.store.repository.editor import editor_arguments


def run_editor(file: Path, line: int | None = None) -> str:
    """What went wrong, if anything. It never raises: an exception here would hang the suspended app."""
    command = os.environ.get("VISUAL") or os.environ.get("EDITOR") or "vi"
    try:
        code = subprocess.run(
            editor_arguments(shlex.split(command) or ["vi"], file, line), check=False
        ).returncode
    except (OSError, ValueError, KeyboardInterrupt) as error:
        return f"Can't run the editor “{command}”: {error}. Set $VISUAL or $EDITOR."
    return f"The editor ended with code {code}." if code else ""
