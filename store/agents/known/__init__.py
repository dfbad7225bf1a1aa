"""The coding agents that we know. Each is one file here, which ends with `AGENT`, its `Agent`."""

from __future__ import annotations

import os

from proposals_tui.store.agents.agent import Agent


def _names_of_files() -> tuple[str, ...]:
    files = sorted(os.listdir(os.path.dirname(__file__)))
    modules = [file.removesuffix(".py") for file in files if file.endswith(".py")]
    return tuple(module for module in modules if module.isalnum())


AGENT_NAMES = _names_of_files()


def agent_named(name: str) -> Agent:
    """Returns the agent with one of the `AGENT_NAMES`. It imports that agent's file alone."""
    if name not in AGENT_NAMES:
        raise ValueError(f"{name} is none of {', '.join(AGENT_NAMES)}")
    # importlib.import_module would cost the hook the import of importlib and warnings.
    module = __import__(f"{__name__}.{name}", fromlist=["AGENT"])
    agent: Agent = module.AGENT
    return agent


def known_agents() -> list[Agent]:
    """Returns every agent that we know, in the order of their names."""
    return [agent_named(name) for name in AGENT_NAMES]
