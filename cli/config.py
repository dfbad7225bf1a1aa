"""The command `config`, which prints the settings in force."""

import json

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_json, print_lines
from proposals_tui.store.user.remembered import Remembered
from proposals_tui.store.user.settings import MEANINGS, given_settings, settings_path

_DEFAULT = "default"
_EXPIRY = "learning_expiry_days"


@click.command("config")
@options.reads
def config_command(as_json: bool) -> None:
    """Print the values in force, and where each comes from."""
    from proposals_tui.tui.preferences import load_preferences, theme_in_force  # imports Textual

    path = settings_path()
    remembered = Remembered()
    project = options.open_project()
    settings, keymap = load_preferences()
    # In a linked worktree, `propose` writes to the main checkout, and so takes its limits from there.
    for_proposing = project.intake.destination().host_settings()
    for_confirming = project.files.host_settings()
    floor, quota = settings.limits(for_proposing.floor, for_proposing.quota)
    values = settings._asdict() | {"theme": theme_in_force(settings), "floor": floor, "quota": quota}

    # Each source overrules those before it.
    sources = dict.fromkeys([*values, _EXPIRY], _DEFAULT)
    if remembered.theme == values["theme"]:
        sources["theme"] = str(remembered.path)
    if remembered.agent and not settings.second_opinion:
        values["second_opinion"] = remembered.agent
        sources["second_opinion"] = str(remembered.path)
    if for_confirming.expiry_days is not None:
        sources[_EXPIRY] = str(for_confirming.file)
    from_the_project = {name for name in ("floor", "quota") if getattr(for_proposing, name) is not None}
    given = given_settings().keys()
    sources |= dict.fromkeys(from_the_project, str(for_proposing.file))
    sources |= dict.fromkeys(given, str(path))

    del values["keymap"]
    keys = {binding.id: list(binding.keys) for binding in keymap.bindings}
    if as_json:
        more = {"keymap": keys, _EXPIRY: for_confirming.expiry_days, "sources": sources}
        print_json({"path": str(path), "exists": path.exists(), **values, **more})
        return
    lines = [f"# {path}"]
    if not path.exists():
        lines[0] += " (not there yet)"
    lines += _setting_lines(values, sources, from_the_project - given)
    lines += [_lifetime_line(for_confirming.expiry_days, sources[_EXPIRY]), "", "[keymap]"]
    lines += [_entry(action, its_keys) for action, its_keys in keys.items()]
    print_lines(lines)


def _setting_lines(values: dict[str, object], sources: dict[str, str], borrowed: set[str]) -> list[str]:
    """Returns the settings as TOML, each under a comment with its meaning and its source."""
    lines = []
    for name, value in values.items():
        lines.append(f"# {MEANINGS[name]} ({_origin(sources[name])})")
        if value is None:
            lines.append(f"# {_entry(name, '')}")
        elif name in borrowed:
            # Pasted into the settings, one project's value would overrule those of all the others.
            lines.append(f"# {_entry(name, value)}")
        else:
            lines.append(_entry(name, value))
    return lines


def _lifetime_line(days: int | None, source: str) -> str:
    lifetime = "its type's lifetime"
    if days is not None:
        lifetime = f"{days} days"
    return f"# Confirming gives a learning {lifetime} ({_origin(source)})"


def _entry(name: str, value: object) -> str:
    return f"{name} = {json.dumps(value, ensure_ascii=False)}"


def _origin(source: str) -> str:
    if source == _DEFAULT:
        return "the default"
    return f"from {source}"
