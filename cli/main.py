"""The entry point. It imports nothing before it knows what is needed."""

import gc
import os
import sys


def main() -> None:
    """Runs the hook, or else the command that the arguments name."""
    # Start-up makes many objects and no garbage. The screen turns collection on again.
    gc.disable()
    if sys.argv[1:2] == ["hook"] and sys.argv[3:] in ([], ["--mine"]) and "".join(sys.argv[2:3]).isalnum():
        from proposals_tui.cli.hook import run_hook

        run_hook(sys.argv[2], for_user="--mine" in sys.argv)
        os._exit(0)  # all is written, and taking the interpreter apart would add a tenth to the time
    from proposals_tui.cli.commands import cli
    from proposals_tui.cli.streams import guarded_streams

    # Textual paints at its next frame, which by default is up to 17 ms after a key.
    os.environ.setdefault("TEXTUAL_FPS", "250")
    try:
        with guarded_streams():
            cli(prog_name="proposals-tui")
    finally:
        gc.freeze()  # spares the interpreter a last collection on its way out
