"""The `hook` command's work, which starts without click."""

import json
import os
import sys
import time

from proposals_tui.store.hook.hook import answer


def run_hook(agent: str, *, for_user: bool) -> None:
    """Answers the event on stdin. Any failure is silent, since it must never be the agent's problem."""
    waited = _seconds_waited_for_a_core()
    began = time.time() - time.process_time()
    try:
        output = answer(agent, json.loads(sys.stdin.buffer.read()), began, waited=waited, for_user=for_user)
        if output:
            # An agent would refuse the escape of a lone surrogate.
            os.write(1, json.dumps(output, ensure_ascii=False).encode(errors="replace") + b"\n")
    except Exception:
        return


def _seconds_waited_for_a_core() -> float:
    """Returns how long a busy machine has held this process up so far. Only Linux tells."""
    try:
        with open("/proc/self/schedstat", "rb") as file:
            return int(file.read().split()[1]) / 1e9
    except (OSError, ValueError, IndexError):
        return 0
