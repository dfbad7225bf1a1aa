"""The screen, and a group that imports each command only when it is called."""

import codecs
import os
import sys
from collections import UserDict
from importlib import import_module
from typing import Any

import click

from proposals_tui.cli import options
from proposals_tui.model.codes import Via

# The commands as --help groups them, each with its module.
_TASKS = {
    "Review": {
        "show": "list show",
        "opinion": "opinion",
        "tie": "tie",
        "decide": "accept discard merge undo",
        "edit": "edit redact",
    },
    "Work with agents": {
        "connect": "connect",
        "importing": "import",
        "recall": "recall",
        "export": "export",
        "agents": "mcp hook",
        "propose": "propose schema",
    },
    "Look after the store": {
        "learnings": "learnings",
        "audit": "audit",
        "preview": "preview",
        "reports": "history stats",
        "check": "check recover",
    },
    "Set up and script": {"status": "status wait", "config": "config", "merge_driver": "merge-driver"},
}
_MODULE_OF = {
    name: module for task in _TASKS.values() for module, names in task.items() for name in names.split()
}


class _Commands(UserDict[str, Any]):
    """Click's table of commands, which it also searches for a name like a mistyped one."""

    def __getitem__(self, name: str) -> Any:
        module = import_module(f"proposals_tui.cli.{self.data[name]}")
        return getattr(module, f"{name.replace('-', '_')}_command")


class MainGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for task, modules in _TASKS.items():
            with formatter.section(task):
                names = " ".join(modules.values()).split()
                formatter.write_dl(
                    [(name.ljust(12), self.commands[name].get_short_help_str(200)) for name in names]
                )

    def invoke(self, ctx: click.Context) -> Any:
        from proposals_tui.cli.output import fail
        from proposals_tui.model.result import Refusal
        from proposals_tui.store import StoreError

        try:
            return super().invoke(ctx)
        except (StoreError, Refusal) as error:
            fail(str(error))


@click.group(
    cls=MainGroup,
    commands=_Commands(_MODULE_OF),
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@options.root
@options.wave
@options.type_
@options.min_confidence
@click.option("--demo", is_flag=True, help="Use a throwaway example project.")
@click.option("--popup", is_flag=True, help="Take no key until typing has paused for a second.")
@click.version_option(package_name="proposals-tui", prog_name="proposals-tui")
@click.pass_context
def cli(
    ctx: click.Context,
    wave: str | None,
    type_: str | None,
    min_confidence: float | None,
    demo: bool,
    popup: bool,
) -> None:
    """Review the lessons that your coding agents want remembered. With no command, opens the screen."""
    from proposals_tui.model.records.filters import Filter

    filters = Filter(wave, type_, min_confidence)
    if ctx.invoked_subcommand and filters.is_set:
        raise click.UsageError(f"Put the filters after the command's name, {ctx.invoked_subcommand}.")
    if demo and (options.ROOT in ctx.meta or options.MINE in ctx.meta):
        raise click.UsageError("--demo brings its own project. Leave out --root and --mine.")
    # Textual draws on stderr, and would read a pipe as key presses.
    if not ctx.invoked_subcommand and not all(os.isatty(descriptor) for descriptor in (0, 2)):
        raise click.UsageError(
            "The screen needs a terminal. Without one, use list, show, accept, discard, undo and status."
        )
    if not ctx.invoked_subcommand and (encoding := codecs.lookup(sys.stderr.encoding).name) != "utf-8":
        raise click.ClickException(f"The screen needs UTF-8, not {encoding}: set LC_ALL=C.UTF-8 or the like.")
    if demo:
        from proposals_tui.store.demo.shop import demo_project

        ctx.meta[options.ROOT] = ctx.with_resource(demo_project())
        ctx.meta[options.DEMO] = True
    if not ctx.invoked_subcommand:
        from proposals_tui.tui.launch import run_screen

        ctx.exit(run_screen(options.open_project(Via.TUI), filters, demo=demo, popup=popup))
