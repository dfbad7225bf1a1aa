"""Runs a command beside a mock model. Start it only inside `unshare -rn`: the agents contact outside hosts.

    mock_model.py STEPS LOG COMMAND...

Each request that offers tools gets the next of STEPS, a JSON list, and is added to LOG as one line.
A step is one of:

    ["say", TEXT]      ["answer", JSON]    ["fail", MESSAGE]    which then holds for every request
    ["read", PATH]     ["run", COMMAND]    ["call", [TOOL, ARGUMENTS]]
    ["obey", null]     runs the `propose` command that the agent was told
    ["together", STEPS]    which are calls, in one reply
    ["script", JS]     for Codex, whose default model calls its tools from JavaScript
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
import uuid
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8787


def strings(value):
    """Yields every string within a JSON value."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict):
        yield from strings(list(value.values()))
    elif isinstance(value, list):
        for child in value:
            yield from strings(child)


def new_id(prefix):
    return f"{prefix}_{uuid.uuid4().hex[:12]}"


def text_of(kind, value):
    if kind == "say":
        return value
    return json.dumps(value)


def claude(kind, value):
    calls = {
        "read": ("Read", {"file_path": value}),
        "run": ("Bash", {"command": value}),
        "answer": ("StructuredOutput", value),
        "call": value,
    }
    block, delta, stop = {"type": "text", "text": ""}, {"type": "text_delta", "text": value}, "end_turn"
    if kind in calls:
        tool, arguments = calls[kind]
        block = {"type": "tool_use", "id": new_id("toolu"), "name": tool, "input": {}}
        delta, stop = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}, "tool_use"
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {"id": new_id("msg"), "type": "message", "role": "assistant", "model": "mock", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
        {"type": "message_stop"},
    ]


def codex(kind, value):
    calls = {
        "read": ("exec_command", {"cmd": f"cat {value}"}),
        "run": ("exec_command", {"cmd": value}),
        "call": value,
    }
    content = [{"type": "output_text", "text": text_of(kind, value)}]
    item = {"type": "message", "role": "assistant", "content": content}
    if kind in calls:
        tool, arguments = calls[kind]
        item = {"type": "function_call", "call_id": new_id("call"), "arguments": json.dumps(arguments)}
        namespace, _, item["name"] = tool.rpartition(".")
        if namespace:
            item["namespace"] = namespace
    elif kind == "script":
        item = {"type": "custom_tool_call", "call_id": new_id("call"), "name": "exec", "input": value}
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def gemini(kind, value):
    calls = {
        "read": ("read_file", {"file_path": value}),
        "run": ("run_shell_command", {"command": value}),
        "call": value,
    }
    part = {"text": text_of(kind, value)}
    if kind in calls:
        tool, arguments = calls[kind]
        part = {"functionCall": {"name": tool, "args": arguments}}
    candidate = {"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}
    usage = {"promptTokenCount": 50_000}  # or /compress finds nothing to save
    return [{"candidates": [candidate], "usageMetadata": usage}]


def copilot(kind, value):
    calls = {
        "read": ("view", {"path": value}),
        "run": ("bash", {"command": value, "description": "Run"}),
        "call": value,
    }
    delta, stop = {"role": "assistant", "content": text_of(kind, value)}, "stop"
    if kind in calls:
        tool, arguments = calls[kind]
        function = {"name": tool, "arguments": json.dumps(arguments)}
        call = {"index": 0, "id": new_id("call"), "type": "function", "function": function}
        delta, stop = {"role": "assistant", "tool_calls": [call]}, "tool_calls"
    chunk = {"id": new_id("chat"), "object": "chat.completion.chunk", "created": 1, "model": "mock"}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": stop}]},
    ]


def together(replies):
    """Returns one reply with the calls of all these, in whichever protocol they are."""
    first = replies[0]
    if "candidates" in first[0]:
        first[0]["candidates"][0]["content"]["parts"] = [
            reply[0]["candidates"][0]["content"]["parts"][0] for reply in replies
        ]
        return first
    if "choices" in first[0]:
        calls = [reply[0]["choices"][0]["delta"]["tool_calls"][0] for reply in replies]
        first[0]["choices"][0]["delta"]["tool_calls"] = [call | {"index": n} for n, call in enumerate(calls)]
        return first
    if first[0]["type"] == "message_start":
        blocks = [event | {"index": n} for n, reply in enumerate(replies) for event in reply[1:4]]
        return [first[0], *blocks, *first[4:]]
    return [first[0], *(reply[1] for reply in replies), first[2]]


PROTOCOLS = {"/messages": claude, "/responses": codex, "/chat/completions": copilot, "": gemini}


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind, value = self.next_step(request)
        if kind == "fail":
            error = {"error": {"type": "invalid_request_error", "message": value}}
            self.reply(400, "application/json", json.dumps(error))
            return
        if kind == "obey":
            kind, value = "run", re.search(r"(?m)^\S+ propose --root .*$", "\n".join(strings(request)))[0]
        protocol = next(protocol for path, protocol in PROTOCOLS.items() if path in self.path)
        if kind == "together":
            events = together([protocol(*step) for step in value])
        else:
            events = protocol(kind, value)
        if ":generateContent" in self.path:  # Gemini compresses without a stream
            self.reply(200, "application/json", json.dumps(events[0]))
            return
        stream = ""
        for event in events:
            if "type" in event:
                stream += f"event: {event['type']}\n"
            stream += f"data: {json.dumps(event)}\n\n"
        self.reply(200, "text/event-stream", stream)

    def next_step(self, request):
        # Codex has its tools in one of the messages.
        if not any(part.get("tools") for part in [request, *request.get("input", [])]):
            return "say", "Done."
        with open(sys.argv[2], "a") as log:
            log.write(json.dumps(request) + "\n")
        if not steps:
            return "say", "Done."
        if steps[0][0] == "fail":
            return steps[0]
        return steps.pop(0)

    def reply(self, status, content_type, body):
        self.send_response(status)
        self.send_header("Content-Type", content_type)
        self.end_headers()
        self.wfile.write(body.encode())

    def log_message(self, *_arguments):
        pass


if __name__ == "__main__":
    assert len(Path("/proc/net/route").read_text().splitlines()) <= 1, "This has a route to other hosts"
    set_flags, is_up = 0x8914, 1
    fcntl.ioctl(socket.socket(), set_flags, struct.pack("16sH14x", b"lo", is_up))
    steps = json.loads(sys.argv[1])
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    sys.exit(subprocess.run(sys.argv[3:], check=False).returncode)
