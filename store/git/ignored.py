"""Files that are never shown: those that git's ignore rules match, tracked or not, and stores of secrets."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from proposals_tui.store.git.checkouts import top_of_checkout
from proposals_tui.store.git.git import git, split_nul
from proposals_tui.store.git.source_files import read_source

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_SECRET_FILES = (
    r"(?i)(?:^|/)(?:\.env(?:[._-][^/]*)?|\.dev\.vars|[._]netrc|\.pgpass|\.pypirc|\.htpasswd|\.git-credentials"
    r"|id_(?:rsa|dsa|ecdsa|ed25519)|\.?credentials\.json|\.aws/credentials)\Z"
    r"|\.(?:env|pem|key|p12|pfx|jks|keystore|tfstate)\Z"
)
_TEMPLATE_ENDINGS = (".example", ".sample", ".template", ".dist")
# Only git can find a person's own ignore rules. Where it can't be asked, these stand in for them.
_USUALLY_IGNORED = (".git", ".hg/", ".svn/", ".ssh/", "node_modules/", ".venv/", "__pycache__/")
_USUALLY_PRIVATE = (".envrc", ".npmrc", "*.tfvars", "*.local.json", "secrets.json", "secrets.y*ml")


def holds_secrets(path: str) -> bool:
    """Returns whether the name is that of a file of secrets, and not of a template for one."""
    return bool(re.search(_SECRET_FILES, path)) and not path.endswith(_TEMPLATE_ENDINGS)


def ignored_among(root: Path, paths: Iterable[str], *, ask_git: bool) -> set[str]:
    """Returns the paths that git ignores or that hold secrets.

    No folder of these paths may be a symlink, or git refuses them all.
    """
    paths = set(paths)
    secret = set(filter(holds_secrets, paths))
    if paths and ask_git:
        # Without the "./", git would take a leading ":" for the start of an option.
        asked = b"".join(b"./" + os.fsencode(path) + b"\0" for path in paths)
        answer = git(root, "check-ignore", "--no-index", "--stdin", "-z", stdin=asked, fine=(0, 1))
        if answer is not None:
            return secret | {path.removeprefix("./") for path in split_nul(answer)}
    return secret | set(filter(IgnoreFiles(root).ignores, paths))


class IgnoreFiles:
    """Applies the ignore rules, as far as they can be read without git."""

    def __init__(self, root: Path) -> None:
        self._top = Path(top_of_checkout(str(root)))
        self._prefix = "".join(f"{part}/" for part in root.relative_to(self._top).parts)
        self._rules = cache(self._read_rules)
        self._excluded = cache(self._is_excluded)

    def ignores(self, path: str) -> bool:
        """Returns whether the rules exclude the path. A folder's path ends with a slash."""
        return self._excluded(self._prefix + path)

    def _is_excluded(self, path: str) -> bool:
        folders = _folders_above(path)
        parent = folders[-1]
        if parent and self._excluded(parent):
            return True
        for folder in reversed(folders):  # the nearest rule decides
            for rules in self._rules(folder):
                verdict = rules.check_file(path.removeprefix(folder)).include
                if verdict is not None:
                    return verdict
        return False

    def _read_rules(self, folder: str) -> "list[GitIgnoreSpec]":
        """Returns the sets of rules that stand in a folder, the strongest first."""
        sources = [read_source(self._top / folder / ".gitignore").lines]
        if not folder:
            sources.append(read_source(self._top / ".git/info/exclude").lines)
            sources.append([*_USUALLY_IGNORED, *_USUALLY_PRIVATE])
        return [_compiled(lines) for lines in sources if lines]


def _folders_above(path: str) -> list[str]:
    """Returns the folders that lead to a path: "", "a/" and "a/b/" for "a/b/c"."""
    folders = [""]
    for name in path.removesuffix("/").split("/")[:-1]:
        folders.append(f"{folders[-1]}{name}/")
    return folders


def _compiled(lines: list[str]) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    spec = GitIgnoreSpec.from_lines([])
    for line in lines:
        with suppress(ValueError, re.error):  # git too passes over a rule that it can't parse
            spec += GitIgnoreSpec.from_lines([line])
    return spec
