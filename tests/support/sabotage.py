"""Runs a command in a forked process, and lets something happen at one of its steps of writing."""

import errno
import os
import signal
import sys
import traceback
from contextlib import suppress

from click.testing import CliRunner

from proposals_tui.cli.commands import cli

_STEPS = ("write", "pwrite", "fsync", "replace", "link", "unlink", "ftruncate")
NEED_ROOM = ("write", "fsync", "link", "replace")
NOT_REACHED = 99


def kill(name, real, arguments):
    os.kill(os.getpid(), signal.SIGKILL)


def kill_mid_write(name, real, arguments):
    with suppress(BrokenPipeError):  # a write to git, which may have ended already
        real(arguments[0], arguments[1][: len(arguments[1]) // 2])
    kill(name, real, arguments)


def send(number):
    def happen(name, real, arguments):
        os.kill(os.getpid(), number)
        return real(*arguments)

    return happen


def fail(name, real, arguments):
    raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))


def at_step(step, happen, repo, *command, lasting=False, among=_STEPS):
    """The exit code, minus the signal, or NOT_REACHED if the command took fewer steps."""
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    taken, code = 0, 70

    def counting(name, real):
        def call(*arguments):
            nonlocal taken
            taken += 1
            due = taken == step or (lasting and taken > step)
            return happen(name, real, arguments) if due else real(*arguments)

        return call

    try:
        for name in among:
            setattr(os, name, counting(name, getattr(os, name)))
        result = CliRunner().invoke(cli, ["--root", str(repo.root), *command], catch_exceptions=False)
        code = result.exit_code if taken >= step else NOT_REACHED
    except BaseException:
        traceback.print_exc(file=sys.__stderr__)
    finally:
        os._exit(code)
