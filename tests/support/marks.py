"""Keeping the README's test command quick."""

import pytest


def some_always(cases, *always):
    """Parameters, of which all but these run only with the marker `exhaustive`."""
    return [pytest.param(case, marks=() if case in always else pytest.mark.exhaustive) for case in cases]
