"""The demo's source files, and the few commits that made them."""

import tomllib
from pathlib import Path

from proposals_tui.model.records.clock import DAY
from proposals_tui.model.records.jsonline import Record
from proposals_tui.store.git.git import git


def _data(text: str) -> str:
    return f"data {len(text.encode())}\n{text}\n"


def _for_import(commit: Record, now: float) -> str:
    """Returns the commit in the format of git-fast-import(1)."""
    author = f"The shop's agents <agents@shop.example> {round(now - commit['days_ago'] * DAY)} +0000"
    moves = (f"R {old} {new}\n" for old, new in commit.get("moves", {}).items())
    removals = (f"D {name}\n" for name in commit.get("removes", ()))
    files = (f"M 100644 inline {name}\n{_data(text)}" for name, text in commit.get("files", {}).items())
    start = f"commit refs/heads/main\ncommitter {author}\n{_data(commit['message'])}"
    return "".join([start, *moves, *removals, *files])


def write_history(root: Path, now: float) -> dict[str, str]:
    """Writes the shop's files and commits, and returns each commit's short hash by its name.

    Without git, it writes only the files.
    """
    commits = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))["commit"]
    tree: dict[str, str] = {}
    for commit in commits:
        tree |= {new: tree.pop(old) for old, new in commit.get("moves", {}).items()}
        tree = {name: tree[name] for name in tree if name not in commit.get("removes", ())}
        tree |= commit.get("files", {})
    for name, text in tree.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, "utf-8")
    hashes: list[str] = []
    if git(root, "init", "--quiet", "--template=", "--initial-branch=main") is not None:
        git(root, "fast-import", "--quiet", stdin="".join(_for_import(one, now) for one in commits).encode())
        git(root, "read-tree", "main")
        hashes = (git(root, "rev-list", "--reverse", "main") or b"").decode().split()
    return {one["name"]: hashes[at][:7] if hashes else "0000000" for at, one in enumerate(commits)}
