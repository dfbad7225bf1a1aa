from proposals_tui.store.doubts.opinions import Opinions

__all__ = ["Opinions"]
