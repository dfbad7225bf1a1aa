"""Starts the program in a process that has loaded its code already, which is half the cost of a screen test.

A test of how the program itself starts passes `program` to `Terminal` instead.
"""

import multiprocessing
import os
import runpy
import sys

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["tests.support.warm_start", "tests.support.preloaded"])


def _run(arguments, folder, environment, terminal):
    """Becomes what a shell would have started on this terminal."""
    os.setsid()
    descriptor = os.open(terminal, os.O_RDWR)  # a session's first terminal becomes its own
    for number in (0, 1, 2):
        os.dup2(descriptor, number)
    sys.stdin = sys.__stdin__ = os.fdopen(0, encoding="utf-8", closefd=False)
    sys.stdout = sys.__stdout__ = os.fdopen(1, "w", encoding="utf-8", closefd=False)
    sys.stderr = sys.__stderr__ = os.fdopen(2, "w", 1, "utf-8", "backslashreplace", closefd=False)
    os.fsync = os.fstat  # as in conftest.py
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = arguments
    runpy.run_module("proposals_tui.cli", run_name="__main__", alter_sys=True)


class WarmProcess:
    """Has those members of `subprocess.Popen` that the tests use."""

    def __init__(self, arguments, folder, environment, terminal):
        self._process = _CONTEXT.Process(target=_run, args=(arguments, folder, environment, terminal))
        self._process.start()
        self.pid = self._process.pid

    @property
    def returncode(self):
        return self._process.exitcode

    def poll(self):
        return self.returncode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def kill(self):
        self._process.kill()

    def wait(self):
        self._process.join()
