"""config."""

import json

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_json, print_lines
from proposals_tui.store.user.settings import MEANINGS, settings_path


@click.command("config")
@options.reads
def config_command(as_json: bool) -> None:
    """Print the path of the settings file, and the values in force."""
    from proposals_tui.tui.preferences import load_preferences, theme_in_force  # imports Textual

    path = settings_path()
    settings, keymap = load_preferences()
    values = settings._asdict() | {"theme": theme_in_force(settings)}
    del values["keymap"]
    keys = {binding.id: list(binding.keys) for binding in keymap.bindings}
    if as_json:
        print_json({"path": str(path), "exists": path.exists(), **values, "keymap": keys})
        return
    print_lines([f"# {path}{'' if path.exists() else ' (not there yet: these are the defaults)'}"])
    for name, value in values.items():
        print_lines([f"# {MEANINGS[name]}", f"{name} = {json.dumps(value)}"])
    print_lines(
        [
            "",
            "[keymap]",
            *(f"{name} = {json.dumps(value, ensure_ascii=False)}" for name, value in keys.items()),
        ]
    )
