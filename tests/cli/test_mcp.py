"""The MCP server, through the SDK's own client."""

import asyncio
import os
import sys

from tests.support.records import learning
from tests.support.repo import PROGRAM

LESSON = {"type": "convention", "subject": "s", "insight": "Charge once.", "evidence": "e", "confidence": 0.8}


def test_its_two_tools(plain):
    from mcp import Client, StdioServerParameters

    plain.learnings.write(learning("old", file_paths=["src"]))

    async def session():
        server = StdioServerParameters(
            command=PROGRAM[0], args=[*PROGRAM[1:], "mcp"], cwd=plain.root / "src", env=dict(os.environ)
        )
        async with Client(server) as client:

            async def call(name, **arguments):
                result = await client.call_tool(name, arguments)
                return result.is_error, result.content[0].text

            tools = {tool.name: tool for tool in (await client.list_tools()).tools}
            assert tools["propose"].input_schema["properties"]["file_paths"]["type"] == "array"
            examples = {
                "propose": LESSON | {"file_paths": ["src/pay.py"]},
                "recall": {"files": ["src/pay.py"]},
            }
            assert tools.keys() == examples.keys()
            for name, arguments in examples.items():
                before = plain.all_bytes()
                is_error, text = await call(name, **arguments)
                assert (
                    not is_error and (plain.all_bytes() == before) == tools[name].annotations.read_only_hint
                )
            assert "about-old" in text

            assert not (await call("propose", **LESSON))[0] and len(plain.queue.records) == 1
            await call("propose", **LESSON | {"insight": "No emoji.", "for_user": True})
            assert plain.queue.records[-1]["for_user"] is True
            plain.queue.write(plain.queue.records[0])
            for fault, words in [
                ({"subject": "x" * 101, "confidence": "high"}, "the limit is 100; confidence must be"),
                ({"insight": "Weak.", "confidence": 0.1}, "must reach 0.5"),
                ({"file_paths": 3}, "array of paths"),
                ({"guards": ["git stash"]}, "begin with run or write"),
                ({"cues": "slow query"}, "array of phrases"),
                ({"cues": ["x" * 61]}, "over 60 characters"),
                ({"replaces": 3}, "must be a string"),
                ({"replaces": "nothing"}, "came with the lesson. Correct that"),
            ]:
                is_error, text = await call("propose", **LESSON | fault)
                assert is_error and words in text
            assert {"cues", "file_globs", "replaces"} <= tools["propose"].input_schema["properties"].keys()
            triggers = {"file_paths": ["src", "src/*.py"], "file_globs": ["*.sql"], "cues": ["a, b"]}
            triggers["guards"] = ["write *.go f(a, b)"]
            assert not (await call("propose", **LESSON | triggers, replaces="ol"))[0]
            sorted_out = {"file_paths": ["src"], "file_globs": ["src/*.py", "*.sql"], "replaces": "old"}
            assert plain.queue.records[1].items() >= (triggers | sorted_out).items()
            answers = [await call("propose", **LESSON | {"subject": f"n{n}"}) for n in range(4)]
            assert not answers[0][0] and "waits for their review" in answers[0][1]
            assert answers[-1][0] and "Tell the user" in answers[-1][1]
            assert (await call("recall", query=3))[0] and (await call("accept"))[0]

    asyncio.run(session())
    assert len(plain.queue.records) == 5 and plain.queue.records[0]["wave_id"] != "W1"


def test_without_the_extra_it_says_how_to_install_it(plain):
    script = "import sys; sys.modules['mcp'] = None; from proposals_tui.cli.main import main; main()"
    ran = plain.spawn("mcp", program=(sys.executable, "-c", script))
    assert ran.code == 1 and "[mcp]" in ran.err
