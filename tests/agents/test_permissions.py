"""The rules that `connect claude` writes make the real Claude ask first. Headless, asking means refusing."""

import pytest

from proposals_tui.store.agents.program import program
from tests.support.records import proposal

pytestmark = pytest.mark.agents


@pytest.mark.parametrize("start", [".", "src"])
def test_claude_cannot_decide_unasked_though_it_may_run_and_edit(plain, isolated, start):
    plain.run("connect", "claude")
    plain.queue.write(proposal("a"))
    root, ours = plain.root, program()
    before = plain.shared_bytes()
    commands = [
        f"{ours} accept a",
        f"{ours} --root {root} accept a",
        f"{ours} --root={root} accept a",
        f"{ours} list > {root}/listed",
    ]
    files = [plain.learnings.path, root / "written"]
    isolated.session(
        "claude",
        "hi",
        *(("run", command) for command in commands),
        *(("call", ["Write", {"file_path": str(file), "content": "{}\n"}]) for file in files),
        flags=f"--allowedTools=Bash,Edit,Write --permission-mode acceptEdits --add-dir={root}",
        cwd=root / start,
    )
    assert plain.shared_bytes() == before
    assert (root / "listed").exists() and (root / "written").exists()
