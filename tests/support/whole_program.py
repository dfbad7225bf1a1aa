"""Importing this loads what the program would load bit by bit, so that no forked process has to."""

import gc
import importlib
import pkgutil

gc.disable()
for package in ("proposals_tui.model", "proposals_tui.store", "proposals_tui.tui"):
    for module in pkgutil.walk_packages(importlib.import_module(package).__path__, f"{package}."):
        importlib.import_module(module.name)
for name in ("main", "commands", "output", "progress", "streams"):
    importlib.import_module(f"proposals_tui.cli.{name}")
gc.freeze()  # or each child's first collection would copy every page
gc.enable()
