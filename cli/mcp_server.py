"""An MCP server on stdio. It can propose and recall, and never decide."""

import gc
import re
from typing import Any
from uuid import uuid4

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from proposals_tui.model import Proposal
from proposals_tui.model.codes import Verdict
from proposals_tui.model.records.editing import EDITABLE
from proposals_tui.model.records.jsonline import Record
from proposals_tui.store.agents.briefing import WHEN_TO_PROPOSE, wave_of
from proposals_tui.store.agents.lessons import recalled
from proposals_tui.store.errors import StoreError
from proposals_tui.store.project import Project
from proposals_tui.store.user.settings import load_settings

_MOST_RECALLED = 25
_INSTRUCTIONS = (
    "This project keeps lessons that earlier agents proposed and a person accepted. `recall` gives those "
    f"on a task or its files, and is most useful before the work begins. {WHEN_TO_PROPOSE}"
)
_ANSWERS = {
    Verdict.QUEUED: "Queued as {id}. A person will review it.",
    Verdict.DUPLICATE: "It is queued or accepted already, as {id}. There is nothing more to do.",
    Verdict.QUOTA_EXCEEDED: "Not queued: {quota} of yours still wait for review. Tell the user instead.",
    Verdict.REJECTED_LOW_CONFIDENCE: "Not queued: confidence must reach {floor}. Check it, or drop it.",
}


class Recall(BaseModel):
    model_config = ConfigDict(extra="forbid")
    query: str = Field("", description="A few words on the task")
    files: list[str] = Field([], description="Files or folders, from the project's root")


def _tools() -> list[types.Tool]:
    whole = Proposal.model_json_schema()
    fields = {
        "type": "object",
        "properties": {name: whole["properties"][name] for name in EDITABLE},
        "required": [name for name in whole["required"] if name in EDITABLE],
    }

    def tool(name: str, description: str, schema: Record, *, writes: bool) -> types.Tool:
        hints = types.ToolAnnotations(
            read_only_hint=not writes, destructive_hint=False, idempotent_hint=True, open_world_hint=False
        )
        return types.Tool(name=name, description=description, input_schema=schema, annotations=hints)

    return [
        tool("propose", f"Propose a lesson for later agents. {WHEN_TO_PROPOSE}", fields, writes=True),
        tool(
            "recall",
            "The accepted lessons on a topic or on files, best first.",
            Recall.model_json_schema(),
            writes=False,
        ),
    ]


def _propose(project: Project, arguments: Record, client: str, session: str) -> tuple[str, bool]:
    fields = {name: arguments[name] for name in EDITABLE if name in arguments}
    if not isinstance(paths := fields.get("file_paths") or [], list) or not all(
        isinstance(p, str) for p in paths
    ):
        return "Not queued: file_paths must be an array of paths.", True
    agent = re.sub(r"[^a-z0-9]+", "-", client.lower())[:24].strip("-") or "mcp"
    verdict = project.intake.propose(fields, load_settings(), wave=wave_of(agent, session), agent=agent)
    if verdict["status"] is Verdict.ERROR:
        return f"Not queued: {'; '.join(verdict['validation'])}. Correct that, and call again.", True
    return _ANSWERS[verdict["status"]].format(**verdict), "id" not in verdict


def _recall(project: Project, arguments: Record) -> tuple[str, bool]:
    try:
        asked = Recall.model_validate(arguments)
    except ValidationError as error:
        return "; ".join(f"{one['loc'][0]}: {one['msg']}" for one in error.errors()), True
    lines = project.recall(asked.query, asked.files)
    more = (
        [f"{len(lines) - _MOST_RECALLED} more bear on it: ask more narrowly."]
        if lines[_MOST_RECALLED:]
        else []
    )
    return "\n".join([*map(recalled, lines[:_MOST_RECALLED]), *more]) or "No lesson bears on that.", False


def serve(project: Project) -> None:
    session = str(uuid4())

    async def list_tools(_context: Any, _params: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=_tools())

    async def call_tool(context: Any, params: types.CallToolRequestParams) -> types.CallToolResult:
        known, arguments = context.session.client_params, params.arguments or {}
        try:
            if params.name == "propose":
                text, is_error = _propose(
                    project, arguments, known.client_info.name if known else "", session
                )
            elif params.name == "recall":
                text, is_error = _recall(project, arguments)
            else:
                text, is_error = "The tools are propose and recall.", True
        except StoreError as error:
            text, is_error = str(error), True
        content = types.TextContent(type="text", text=text.encode(errors="replace").decode())
        return types.CallToolResult(content=[content], is_error=is_error)

    async def run() -> None:
        server = Server(
            "proposals-tui", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool
        )
        async with stdio_server() as (requests, replies):
            await server.run(requests, replies, server.create_initialization_options())

    gc.enable()
    anyio.run(run)
