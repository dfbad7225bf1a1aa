"""config."""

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

    path, remembered, here = settings_path(), Remembered(), options.open_project()
    settings, keymap = load_preferences()
    for_proposing, theirs = here.intake.destination().host_settings(), here.files.host_settings()
    floor, quota = settings.limits(for_proposing.floor, for_proposing.quota)
    values = settings._asdict() | {"theme": theme_in_force(settings), "floor": floor, "quota": quota}
    sources = dict.fromkeys([*values, _EXPIRY], _DEFAULT)
    if remembered.theme == values["theme"]:
        sources["theme"] = str(remembered.path)
    if remembered.agent and not settings.second_opinion:
        values["second_opinion"], sources["second_opinion"] = remembered.agent, str(remembered.path)
    if theirs.expiry_days is not None:
        sources[_EXPIRY] = str(theirs.file)
    borrowed = {name for name in ("floor", "quota") if getattr(for_proposing, name) is not None}
    given = given_settings().keys()
    sources |= dict.fromkeys(borrowed, str(for_proposing.file)) | dict.fromkeys(given, str(path))
    del values["keymap"]
    keys = {binding.id: list(binding.keys) for binding in keymap.bindings}
    if as_json:
        more = {"keymap": keys, _EXPIRY: theirs.expiry_days, "sources": sources}
        print_json({"path": str(path), "exists": path.exists(), **values, **more})
        return
    lines = [f"# {path}{'' if path.exists() else ' (not there yet)'}"]
    for name, value in values.items():
        # Pasted into the settings, one project's value would overrule those of all the others.
        comment = "# " if value is None or name in borrowed - given else ""
        entry = f"{comment}{name} = {json.dumps('' if value is None else value, ensure_ascii=False)}"
        lines += [f"# {MEANINGS[name]} ({_origin(sources[name])})", entry]
    lifetime = "its type's lifetime" if theirs.expiry_days is None else f"{theirs.expiry_days} days"
    lines += [f"# Confirming gives a learning {lifetime} ({_origin(sources[_EXPIRY])})", "", "[keymap]"]
    print_lines(lines + [f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in keys.items()])


def _origin(source: str) -> str:
    return "the default" if source == _DEFAULT else f"from {source}"
