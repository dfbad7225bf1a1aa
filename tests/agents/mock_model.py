"""Runs a command beside a mock model. Start it only inside `unshare -rn`: the agents contact outside hosts.

    mock_model.py STEPS LOG COMMAND...

Each request of the main conversation gets the next of STEPS, a JSON list, and is written to LOG.
"""

import fcntl
import json
import re
import socket
import struct
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PORT = 8787


def strings(value):
    if isinstance(value, str):
        yield value
    for child in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from strings(child)


def claude(kind, value):
    tools = {
        "read": ("Read", {"file_path": value}),
        "run": ("Bash", {"command": value}),
        "answer": ("StructuredOutput", value),
    }
    block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": value}
    if kind != "say":
        block = {"type": "tool_use", "id": f"toolu_{len(requests)}", "name": tools[kind][0], "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(tools[kind][1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{len(requests)}",
        "type": "message",
        "role": "assistant",
        "model": "mock",
        "content": [],
    }
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {
            "type": "message_delta",
            "delta": {"stop_reason": "end_turn" if kind == "say" else "tool_use"},
            "usage": usage,
        },
        {"type": "message_stop"},
    ]


def codex(kind, value):
    text = value if kind == "say" else json.dumps(value)
    item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": text}]}
    if kind in ("read", "run"):
        arguments = json.dumps({"cmd": f"cat {value}" if kind == "read" else value})
        item = {
            "type": "function_call",
            "call_id": f"call_{len(requests)}",
            "name": "exec_command",
            "arguments": arguments,
        }
    return [
        {"type": "response.created", "response": {"id": "r"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": "r"}},
    ]


def gemini(kind, value):
    tools = {"read": ("read_file", {"file_path": value}), "run": ("run_shell_command", {"command": value})}
    part = {"text": value if kind == "say" else json.dumps(value)}
    if kind in tools:
        part = {"functionCall": {"name": tools[kind][0], "args": tools[kind][1]}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


class Model(BaseHTTPRequestHandler):
    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        kind, value = "say", "Done."
        if request.get("tools") or "/responses" in self.path:
            requests.append(request)
            kind, value = (
                steps[0] if steps and steps[0][0] == "fail" else steps.pop(0) if steps else (kind, value)
            )
        if kind == "fail":
            return self.reply(
                400,
                "application/json",
                json.dumps({"error": {"type": "invalid_request_error", "message": value}}),
            )
        if kind == "obey":
            kind, value = "run", re.search(r"(?m)^\S+ propose --root .*$", "\n".join(strings(request)))[0]
        events = (claude if "/messages" in self.path else codex if "/responses" in self.path else gemini)(
            kind, value
        )
        named = (f"event: {one['type']}\n" if "type" in one else "" for one in events)
        return self.reply(
            200,
            "text/event-stream",
            "".join(f"{name}data: {json.dumps(one)}\n\n" for name, one in zip(named, events, strict=True)),
        )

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
    steps, requests = json.loads(sys.argv[1]), []
    server = ThreadingHTTPServer(("127.0.0.1", PORT), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    code = subprocess.run(sys.argv[3:], check=False).returncode
    Path(sys.argv[2]).write_text(json.dumps(requests))
    sys.exit(code)
