"""What the shared files hold on other branches, or in the stash."""

from collections.abc import Iterable
from pathlib import Path

from proposals_tui.model.records.clock import DAY, stamp
from proposals_tui.store.git.git import git

PLAIN_PATCH = ("-p", "-U0", "--no-ext-diff", "--no-textconv", "--no-color", "--no-show-signature", "--text")


def added_lines(root: Path, names: Iterable[str], since: float, *revisions: str) -> list[bytes]:
    """Returns the JSON lines that commits since that time added to these files, in HEAD or `revisions`."""
    earliest = f"--since={stamp(max(DAY, since - DAY))}"  # clocks differ
    patches = git(root, "log", earliest, *PLAIN_PATCH, "--format=", *revisions, "--", *names) or b""
    return [line[1:].rstrip(b"\r") for line in patches.split(b"\n") if line.startswith(b"+{")]


def added_elsewhere(root: Path, names: Iterable[str], since: float) -> list[bytes]:
    """Returns the JSON lines added to these files since that time on other branches, or in the stash."""
    return added_lines(root, names, since, "-m", "--branches", "--glob=refs/stash*", "--not", "HEAD")
