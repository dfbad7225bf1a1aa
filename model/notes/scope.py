"""Where the rules of a file hold, by its front matter and by its place in the project."""

from posixpath import basename

from proposals_tui.model.export.instruction_files import INSTRUCTION_FILES
from proposals_tui.model.notes.front_matter import FrontMatter
from proposals_tui.model.records.triggers import NO_TRIGGERS, Triggers, without_braces

_INSTRUCTION_NAMES = {basename(name) for name in INSTRUCTION_FILES}


def scope_of(front_matter: FrontMatter | None, path: str) -> Triggers:
    """Returns the triggers of a file's notes. `path` is from the root, or empty if it is outside."""
    scope = NO_TRIGGERS
    if front_matter:
        scope = Triggers([], without_braces(front_matter.globs), front_matter.cues)
    folder = _sub_project_of(path)
    if not folder:
        return scope
    if not scope.globs:
        return Triggers.typed([folder], scope.cues)
    return scope._replace(globs=[_within(folder, glob) for glob in scope.globs])


def _sub_project_of(path: str) -> str:
    """Returns the folder that holds an instruction file, or a tool's hidden folder such as `.cursor`."""
    *folders, name = path.split("/")
    for depth, folder in enumerate(folders):
        if folder.startswith("."):
            return "/".join(folders[:depth])
    return "/".join(folders) if name in _INSTRUCTION_NAMES or name.startswith(".") else ""


def _within(folder: str, glob: str) -> str:
    """Returns, as seen from the project's root, a glob that was written for this folder."""
    if glob.startswith("!"):
        return "!" + _within(folder, glob[1:])
    if glob.startswith(f"{folder}/"):  # its author wrote it from the root
        return glob
    is_for_any_depth = "/" not in glob.rstrip("/")
    return f"{folder}/**/{glob}" if is_for_any_depth else f"{folder}/{glob.lstrip('/')}"
