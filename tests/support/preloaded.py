"""Importing this loads what nearly every run of the screen needs, for `warm_start` to fork from."""

import gc
from importlib import import_module

from proposals_tui.tui.background import _load_advice

for name in (
    "proposals_tui.cli.commands",
    "proposals_tui.cli.output",
    "proposals_tui.tui.launch",
    "proposals_tui.tui.pages.pairs",
    "proposals_tui.store.doubts.opinions",
    "proposals_tui.store.export.exporting",
    "proposals_tui.store.importing.distilled",
    "proposals_tui.store.review.changes",
    "proposals_tui.store.review.deciding",
    "pathspec",
    "textual.layouts.factory",
    "textual.pilot",
    "textual.scrollbar",
):
    import_module(name)
_load_advice()
gc.freeze()  # a collection in a fork would copy all of this memory
