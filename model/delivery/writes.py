"""A change that an agent is about to make to a file, whichever tool makes it."""

from __future__ import annotations

_HEADERS = ("*** Update File: ", "*** Add File: ", "*** Delete File: ", "*** Move to: ")


class Write:
    """Puts `new` in the place of `old`. Without an `old`, it replaces the whole file."""

    def __init__(self, path: str, new: str, old: str | None = None) -> None:
        self.path = path
        self.new = new
        self.old = old

    def before_and_after(self, content: str) -> tuple[str, str]:
        """Returns the texts to compare, for a file that now has this content."""
        if self.old is None:
            return content, self.new
        if self.old and self.old in content:  # an edit may complete a text of which the file has a part
            return content, content.replace(self.old, self.new, 1)
        return self.old, self.new


def writes_in_patch(patch: str) -> list[Write]:
    """Returns a write for each file that an `apply_patch` names. A moved file counts under both names."""
    files: list[tuple[str, list[str], list[str]]] = []
    for line in patch.split("\n"):
        if line.startswith(_HEADERS):
            files.append((line.partition(": ")[2].strip(), [], []))
        elif files and line.startswith("+"):
            files[-1][1].append(line[1:])
        elif files and line.startswith("-"):
            files[-1][2].append(line[1:])
    return [Write(path, "\n".join(added), "\n".join(removed)) for path, added, removed in files if path]


def writes_in_diff(diff: str) -> list[Write]:
    """Returns a write for each file of a unified diff, as `git apply` and `patch` take one."""
    lines = diff.split("\n")
    for position in range(len(lines) - 1):
        old, new = lines[position : position + 2]
        if old.startswith("--- ") and new.startswith("+++ "):
            named = old.replace("--- a/", "--- ") if new.startswith("+++ /dev/null") else new
            path = named.replace("+++ b/", "+++ ")[4:].partition("\t")[0]
            lines[position : position + 2] = [_HEADERS[0] + path, ""]
    return writes_in_patch("\n".join(lines))
