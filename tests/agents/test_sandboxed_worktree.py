"""The real Codex proposes from a linked worktree, in a sandbox that keeps it from the main checkout."""

import shlex
import shutil

import pytest

from tests.store.review.test_proposing import propose
from tests.support.repo import PROGRAM

pytestmark = pytest.mark.agents


def test_the_proposal_arrives(plain, isolated):
    plain.run("connect", "codex")
    linked = plain.worktree()
    shutil.rmtree(linked.root / ".orchestrator")
    # The project lies in the temporary folder, which the sandbox would otherwise leave writable.
    settings = (f"sandbox_workspace_write.exclude_{name}=true" for name in ("slash_tmp", "tmpdir_env_var"))
    codex = ["codex", "exec", "--cd", str(linked.root), "--sandbox", "workspace-write"]
    command = [*codex, *(f"--config={setting}" for setting in settings), "hi"]
    ran = isolated.run(command, ("run", shlex.join([*PROGRAM, *propose("S")])))
    assert "offers to recover it" in isolated.requests[-1], ran
    assert plain.pending() == []
    plain.run("recover")
    assert plain.pending() == linked.queue.ids != []
