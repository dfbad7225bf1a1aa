"""python -m tests.installed PROGRAM: review the demo through a pty with an installed copy."""

import sys
import tempfile
from pathlib import Path

from tests.support.records import proposal
from tests.support.repo import Repo
from tests.support.terminal import ENTER, ESC, Terminal

with tempfile.TemporaryDirectory() as home:
    environment = dict.fromkeys(("HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME", "XDG_DATA_HOME"), home)
    terminal = Terminal(["--demo"], cwd=home, env=environment, program=sys.argv[1:])
    try:
        terminal.see("advice put first", "not in the code").press("a").see("May reverse", "gateway.charge")
        terminal.press(ENTER).see("import { randomUUID }")
        terminal.press(ESC).lose("randomUUID }").press("c").see("replace").press("s").see("in place of")
        terminal.press("+").see("1 hidden").press("Ly").see("Discarded", "secret taken out")
        terminal.press("a").see("rotate").press("d").see("Discarded")
        terminal.press("2").see("Attention").press("3").see("Upkeep").press("!").see("No problems")
        assert b"3 accepted, 2 discarded; 8 pending" in terminal.quit().output
    finally:
        terminal.close()
    # The prompts are data files, which a wheel could lack.
    repo = Repo(Path(home, "shop"))
    repo.queue.write(proposal("a"))
    assert "not-a-lesson" in repo.spawn("opinion", "--all", "--dry-run", program=sys.argv[1:]).out
    repo.write("notes.md", "Charge each card only once.\n")
    assert "quotes" in repo.spawn("import", "--distil", "notes.md", "--dry-run", program=sys.argv[1:]).out
print(f"Reviewed the demo with {sys.argv[1]}")
