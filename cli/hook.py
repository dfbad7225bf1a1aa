"""The `hook` command's work, which starts without click."""

import json
import os
import sys
import time

from proposals_tui.store.hook.hook import answer


def run_hook(agent: str, *, for_user: bool) -> None:
    """Answers the event on stdin. Any failure is silent, since it must never be the agent's problem."""
    began = time.time() - time.process_time()
    try:
        output = answer(agent, json.loads(sys.stdin.buffer.read()), began, for_user=for_user)
        if output:
            # An agent would refuse the escape of a lone surrogate.
            os.write(1, json.dumps(output, ensure_ascii=False).encode(errors="replace") + b"\n")
    except Exception:
        return
