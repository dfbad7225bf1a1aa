"""The program, with commits of ten records that take long enough to be watched and stopped on any machine."""

import sys

_SCRIPT = """
import time
from proposals_tui.cli.main import main
from proposals_tui.model.files import plan
from proposals_tui.store.commit.committer import Committer

plan.RECORDS_PER_COMMIT = 10
conclude = Committer._conclude
Committer._conclude = lambda *given, **named: (time.sleep(0.4), conclude(*given, **named))
main()
"""
SLOWED = (sys.executable, "-c", _SCRIPT)
