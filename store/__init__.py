"""Every read and write, behind one facade.

The names in `__all__` are the public API; everything else is internal.
"""

from proposals_tui.store.errors import StoreError
from proposals_tui.store.project import Project

__all__ = ["Project", "StoreError"]
