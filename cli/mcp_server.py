"""An MCP server on stdio. It can propose and recall, and never decide."""

import gc
import re
from typing import Any, NamedTuple
from uuid import uuid4

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from proposals_tui.model import Proposal
from proposals_tui.model.codes import Verdict
from proposals_tui.model.delivery.recall import as_recalled
from proposals_tui.model.records.editing import EDITABLE
from proposals_tui.model.records.jsonline import Record
from proposals_tui.model.records.limits import (
    LONGEST_CUE,
    LONGEST_GUARD,
    LONGEST_PATH,
    MOST_CUES,
    MOST_GLOBS,
    MOST_GUARDS,
)
from proposals_tui.model.records.triggers import TRIGGER_FIELDS, Triggers, tidy_guards, without_braces
from proposals_tui.store.errors import StoreError
from proposals_tui.store.hook.briefing import (
    WHEN_TO_GUARD,
    WHEN_TO_PROPOSE,
    WHOSE_LESSON,
    for_the_model_to_pass_on,
    wave_of,
)
from proposals_tui.store.project import Project
from proposals_tui.store.user.settings import load_settings

_INSTRUCTIONS = (
    "This project keeps lessons that earlier agents proposed and a person accepted. `recall` gives those "
    f"on a task or its files, and is most useful before the work begins. {WHEN_TO_PROPOSE}"
)
_ANSWERS = {
    Verdict.QUEUED: "Queued as {id}.",
    Verdict.DUPLICATE: "It is queued or accepted already, as {id}. There is nothing more to do.",
    Verdict.QUOTA_EXCEEDED: "Not queued: {quota} of yours still wait for review. Tell the user instead.",
    Verdict.REJECTED_LOW_CONFIDENCE: "Not queued: confidence must reach {floor}. Check it, or drop it.",
}


# The keys that the host's schema does not have.
_OUR_PROPERTIES: dict[str, Record] = {
    "file_globs": {
        "type": "array",
        "maxItems": MOST_GLOBS,
        "items": {"type": "string", "maxLength": LONGEST_PATH},
        "description": "patterns as in .gitignore; an agent that opens a matching file gets the lesson",
    },
    "cues": {
        "type": "array",
        "maxItems": MOST_CUES,
        "items": {"type": "string", "maxLength": LONGEST_CUE},
        "description": (
            "short phrases, such as “slow query”, in the words of someone who does not know the lesson; "
            "a prompt or shell command with all the words of one brings the lesson"
        ),
    },
    "guards": {
        "type": "array",
        "maxItems": MOST_GUARDS,
        "items": {"type": "string", "maxLength": LONGEST_GUARD},
        "description": WHEN_TO_GUARD,
    },
    "for_user": {
        "type": "boolean",
        "description": f"true for one of the user's own. {WHOSE_LESSON}",
    },
    "replaces": {
        "type": "string",
        "description": "the id of a lesson that proved wrong, which this one corrects; its start is enough",
    },
}


class Answer(NamedTuple):
    """What a tool tells the agent."""

    text: str
    is_error: bool = False


class Recall(BaseModel):
    model_config = ConfigDict(extra="forbid")
    query: str = Field("", description="A few words on the task")
    files: list[str] = Field([], description="Files or folders, from the project's root")


def _tool(name: str, description: str, schema: Record, *, writes: bool) -> types.Tool:
    hints = types.ToolAnnotations(
        read_only_hint=not writes, destructive_hint=False, idempotent_hint=True, open_world_hint=False
    )
    return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)


def _tools() -> list[types.Tool]:
    whole = Proposal.model_json_schema()
    properties = {name: schema for name, schema in whole["properties"].items() if name in EDITABLE}
    proposal = {
        "type": "object",
        "properties": properties | _OUR_PROPERTIES,
        "required": [name for name in whole["required"] if name in EDITABLE],
    }
    to_propose = f"Propose a lesson for later agents, or correct one with `replaces`. {WHEN_TO_PROPOSE}"
    to_recall = "The accepted lessons on a topic or on files, best first."
    return [
        _tool("propose", to_propose, proposal, writes=True),
        _tool("recall", to_recall, Recall.model_json_schema(), writes=False),
    ]


def _shape_faults(arguments: Record) -> list[str]:
    """Returns a sentence for each optional argument that is of the wrong JSON type."""
    faults = []
    for name, noun in zip(TRIGGER_FIELDS, ("paths", "patterns", "phrases", "strings"), strict=True):
        values = arguments.get(name) or []
        if not isinstance(values, list) or not all(isinstance(value, str) for value in values):
            faults.append(f"{name} must be an array of {noun}")
    if not isinstance(arguments.get("replaces") or "", str):
        faults.append("replaces must be a string")
    if not isinstance(arguments.get("for_user") or False, bool):
        faults.append("for_user must be true or false")
    return faults


def _fields_of(arguments: Record) -> Record:
    """Returns the proposal's fields. A glob among the paths counts as a glob."""
    texts = {name: arguments[name] for name in EDITABLE if name in arguments and name not in TRIGGER_FIELDS}
    paths, globs, cues, guards = (arguments.get(name) or [] for name in TRIGGER_FIELDS)
    triggers = Triggers.typed(paths, cues).joined(
        Triggers([], without_braces(globs), [], tidy_guards(guards))
    )
    return texts | triggers.as_fields()


def _not_queued(faults: list[str]) -> Answer:
    reasons = "; ".join(fault.removesuffix(".") for fault in faults)
    return Answer(f"Not queued: {reasons}. Correct that, and call again.", is_error=True)


def _propose(project: Project, arguments: Record, client: str, session: str) -> Answer:
    if faults := _shape_faults(arguments):
        return _not_queued(faults)
    agent = re.sub(r"[^a-z0-9]+", "-", client.lower())[:24].strip("-") or "mcp"
    verdict = project.intake.propose(
        _fields_of(arguments),
        load_settings(),
        wave=wave_of(agent, session),
        agent=agent,
        replaces=arguments.get("replaces") or None,
        for_user=arguments.get("for_user") is True,
    )
    if verdict["status"] is Verdict.ERROR:
        return _not_queued(verdict["validation"])
    text = _ANSWERS[verdict["status"]].format(**verdict)
    if verdict["status"] is Verdict.QUEUED:
        text += f" {for_the_model_to_pass_on(verdict['root'])}"
    if "note" in verdict:
        text += f" {verdict['note']}"
    return Answer(text, is_error=verdict["status"] not in (Verdict.QUEUED, Verdict.DUPLICATE))


def _recall(project: Project, arguments: Record) -> Answer:
    try:
        asked = Recall.model_validate(arguments)
    except ValidationError as error:
        faults = (f"{fault['loc'][0]}: {fault['msg']}" for fault in error.errors())
        return Answer("; ".join(faults), is_error=True)
    texts = as_recalled(project.recall(asked.query, asked.files))
    return Answer("\n".join(texts) or "No lesson bears on that.")


def _call(project: Project, tool: str, arguments: Record, client: str, session: str) -> Answer:
    try:
        if tool == "propose":
            return _propose(project, arguments, client, session)
        if tool == "recall":
            return _recall(project, arguments)
    except StoreError as error:
        return Answer(str(error), is_error=True)
    return Answer("The tools are propose and recall.", is_error=True)


def serve(project: Project) -> None:
    """Answers one client on stdin and stdout, until it hangs up."""
    session = str(uuid4())

    async def list_tools(_context: Any, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        introduction = context.session.client_params
        client = introduction.client_info.name if introduction else ""
        answer = _call(project, params.name, params.arguments or {}, client, session)
        content = types.TextContent(type="text", text=answer.text.encode(errors="replace").decode())
        return types.CallToolResult(content=[content], is_error=answer.is_error)

    async def run() -> None:
        server = Server(
            "proposals-tui", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    gc.enable()
    anyio.run(run)
