"""Agents that work without the host: connecting them, what their hook gives them, and their own notes.

`hook`, `briefing` and `deliveries` run on every file that an agent opens, so they import little.
"""
