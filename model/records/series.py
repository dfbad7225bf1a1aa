"""Several things named in one phrase. The hook uses this, so it imports nothing."""


def series(items: list[str], last: str = "and") -> str:
    """Returns "a, b and c", with the word `last` before the last item."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {last} {items[-1]}"
