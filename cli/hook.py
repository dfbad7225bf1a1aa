"""The `hook` command's work, which starts without click."""

import json
import os
import sys

from proposals_tui.store.agents.hook import answer
from proposals_tui.store.user.agents import AGENTS


def run_hook(agent: str) -> None:
    """Any failure is silent: it must never be the agent's problem."""
    try:
        if output := agent in AGENTS and answer(agent, json.loads(sys.stdin.buffer.read())):
            # An agent would refuse the escape of a lone surrogate.
            os.write(1, json.dumps(output, ensure_ascii=False).encode(errors="replace") + b"\n")
    except Exception:
        return
