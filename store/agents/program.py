"""How an agent's shell starts this program. The hook asks, so this imports little."""

import os
import sys

_PLAIN_IN_A_SHELL = frozenset("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789/._-")


def program() -> str:
    """Returns the command by which a shell starts this program, whatever its PATH."""
    script = sys.argv[0]
    if os.path.basename(script) != "proposals-tui":
        script = os.path.join(os.path.dirname(sys.executable), "proposals-tui")
    if os.path.exists(script):
        return quoted(os.path.realpath(script))
    return f"{quoted(sys.executable)} -Pm proposals_tui.cli"


def quoted(path: str) -> str:
    """Returns the path as one word for a shell."""
    if _PLAIN_IN_A_SHELL.issuperset(path):
        return path
    import shlex  # few paths need it

    return shlex.quote(path)
