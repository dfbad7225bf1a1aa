"""The coding agents: what we know of each, connecting one, and asking one a question."""
