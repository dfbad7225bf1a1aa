"""Output that can't be written."""

import json
import os
import subprocess
import sys

import pytest

from tests.support.records import proposal
from tests.support.repo import PROGRAM

NEW = ("--type", "convention", "--subject", "new", "--insight", "I", "--evidence", "E", "--confidence", "0.9")
pytestmark = pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs a device that is always full")


@pytest.fixture
def redirected(repo):
    repo.queue.write(proposal("a"))
    return lambda to, *command: repo.spawn(*command, program=("sh", "-c", f'"$@" {to}', "sh", *PROGRAM))


@pytest.mark.parametrize("command", [("list",), ("status", "--json"), ("--help",), ("accept", "-h")], ids=str)
@pytest.mark.by_default("('--help',)")
def test_lost_output_gets_one_message(redirected, command):
    ran = redirected(">/dev/full", *command)
    assert ran.code == 1 and ran.err.startswith("Can't write the output") and ran.err.count("\n") == 1


def test_a_pipe_whose_reader_has_left(repo):
    reader, writer = os.pipe()
    os.close(reader)
    ran = subprocess.run([*PROGRAM, "schema"], stdout=writer, stderr=subprocess.PIPE, text=True)
    os.close(writer)
    assert (ran.returncode, ran.stderr) == (1, "")


def test_a_reader_may_stop_early(repo):
    repo.queue.write(*(proposal(f"p{number}") for number in range(2000)))
    shell = ("bash", "-o", "pipefail", "-c", '"$@" | head -c 1', "bash", *PROGRAM)
    assert repo.spawn("list", "--json", program=shell) == (0, "[", "")


def test_a_non_blocking_pipe_gets_everything(repo):
    repo.queue.write(*(proposal(f"p{number}") for number in range(2000)))
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    with subprocess.Popen([*PROGRAM, "list", "--json"], cwd=repo.root, stdout=writer), open(reader) as pipe:
        os.close(writer)
        assert len(json.load(pipe)) == 2000


def test_a_change_is_still_told_on_the_stream_that_works(repo, redirected):
    ran = redirected(">/dev/full", "accept", "a", "--json")
    assert (ran.code, repo.learnings.ids) == (1, ["a"]) and ran.err.startswith("Accepted")
    assert ran.err.count("Can't write the output") == 1


@pytest.mark.parametrize(("to", "code"), [("2>/dev/full", 1), ("2>&-", 0)])
def test_lost_messages(repo, redirected, to, code):
    ran = redirected(to, "accept", "a", "--json")
    assert (ran.code, ran.json["done"], repo.problems()) == (code, ["a"], [])
    assert redirected(to, "acept") == (2, "", "")


def test_a_stream_that_is_not_wanted_may_be_closed(redirected):
    assert redirected(">&-", "list") == (0, "", "")


def test_lost_output_is_not_taken_for_a_used_up_quota(redirected):
    assert redirected(">/dev/full", "propose", *NEW).code == 4


def test_a_ctrl_c_just_behind_a_write_does_not_repeat_it(home):
    program = """
import os, sys
from proposals_tui.cli.streams import guarded_streams
write = os.write
def interrupted(descriptor, data):
    os.write = write
    write(descriptor, data)
    raise KeyboardInterrupt
os.write = interrupted
with guarded_streams():
    try:
        print("once", end="", flush=True)
    except KeyboardInterrupt:
        sys.exit(130)
"""
    ended = subprocess.run([sys.executable, "-c", program], capture_output=True, cwd=home)
    assert (ended.stdout, ended.returncode) == (b"once", 130)
