"""The commands propose and schema, which feed the queue without Node."""

import json
import sys
from typing import Any, NoReturn

import click

from proposals_tui.cli import options
from proposals_tui.cli.output import print_json, print_lines, say
from proposals_tui.cli.streams import output_was_lost
from proposals_tui.model.codes import Verdict
from proposals_tui.model.records.jsonline import Record
from proposals_tui.store import StoreError
from proposals_tui.store.hook.briefing import for_the_model_to_pass_on
from proposals_tui.store.user.settings import load_settings

_EXIT_CODES = {Verdict.QUOTA_EXCEEDED: 1, Verdict.REJECTED_LOW_CONFIDENCE: 2, Verdict.ERROR: 4}


def _answer(verdict: Record) -> NoReturn:
    print_json(verdict)
    if "note" in verdict:
        say(verdict["note"])
    if output_was_lost():
        # The usual exit code for lost output, 1, would mean that the quota is used up.
        sys.exit(_EXIT_CODES[Verdict.ERROR])
    sys.exit(_EXIT_CODES.get(verdict["status"], 0))


def _error(faults: list[str]) -> NoReturn:
    _answer({"status": Verdict.ERROR, "validation": faults})


class ProposeCommand(click.Command):
    """Reports a usage error as the host's `error` status: click's exit code 2 would mean low confidence."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            return super().parse_args(ctx, args)
        except click.UsageError as error:
            _error([error.format_message()])


@click.command("propose", cls=ProposeCommand)
@options.fields
@click.option("--replaces", metavar="ID", help="The learning that this corrects, by the start of its id.")
@click.option("--wave", metavar="W", help="Default: the running wave, else W1.")
@click.option("--agent", metavar="NAME", help="Who proposes. Never stored in the learning.")
@click.option("--mine", is_flag=True, help="It is about the user, and holds in all their projects.")
@options.changes_project
def propose_command(
    replaces: str | None,
    wave: str | None,
    agent: str | None,
    mine: bool,
    dry_run: bool,
    as_json: bool,
    **values: Any,
) -> None:
    """Queue a lesson for a person to review. Always prints JSON."""
    fields = options.given_fields(values)
    try:
        verdict = options.open_project().intake.propose(
            fields, load_settings(), wave=wave, agent=agent, replaces=replaces, for_user=mine, dry_run=dry_run
        )
    except StoreError as error:
        _error(str(error).split("\n"))
    if verdict["status"] is Verdict.QUEUED:
        verdict["review"] = for_the_model_to_pass_on(verdict["root"])
    _answer(verdict)


@click.command("schema")
@options.root
def schema_command() -> None:
    """Print the JSON Schema of a proposal."""
    from proposals_tui.model import Proposal

    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **Proposal.model_json_schema()}
    print_lines(json.dumps(schema, indent=2).split("\n"))
