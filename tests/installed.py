"""python -m tests.installed PROGRAM: review the demo through a pty with an installed copy."""

import sys
import tempfile

from tests.support.terminal import ENTER, Terminal

with tempfile.TemporaryDirectory() as home:
    environment = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"), home)
    terminal = Terminal(["--demo"], cwd=home, env=environment, program=sys.argv[1:])
    try:
        terminal.see("Retrying a charge", "Similar learning").press("cm").see("Merged")
        terminal.press(f"e!{ENTER}a").see("Accepted", "credential").press("Rad").see("Discarded")
        terminal.press("2").see("All 7").press("3").see("Merged 1").press("!ry").see("No problems")
        assert b"2 accepted, 1 merged, 1 discarded; 7 pending" in terminal.quit().output
    finally:
        terminal.close()
print(f"Reviewed the demo with {sys.argv[1]}")
