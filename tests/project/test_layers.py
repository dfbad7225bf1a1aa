import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.mark.parametrize(
    ("path", "text", "complaint"),
    [
        ("model/records/fine.py", "import json", None),
        ("stray.py", "", "stray.py belongs to no layer"),
        ("helpers/__init__.py", "", "helpers/__init__.py belongs to no layer"),
        ("store/loose/module.py", "", "store/loose/module.py belongs to no layer"),
        ("model/upward.py", "import proposals_tui.store.errors", "proposals_tui.model.upward"),
        ("tui/dialogs/upward.py", "import proposals_tui.tui.pages.page", "proposals_tui.tui.dialogs.upward"),
        ("cli/around.py", "import proposals_tui.store.commit.lock", "proposals_tui.cli.around"),
        ("store/drawing.py", "import textual", "proposals_tui.store.drawing -> textual"),
    ],
)
@pytest.mark.exhaustive
def test_the_layer_check(tmp_path, path, text, complaint):
    for folder in ("model", "store", "tui", "cli", ".ci", ".typing"):
        shutil.copytree(CHECKOUT / folder, tmp_path / folder, symlinks=True)
    shutil.copy(CHECKOUT / "pyproject.toml", tmp_path)
    (tmp_path / path).parent.mkdir(exist_ok=True)
    (tmp_path / path).write_text(text)
    ran = subprocess.run([sys.executable, tmp_path / ".ci/layers.py"], capture_output=True, text=True)
    assert ran.returncode == (1 if complaint else 0)
    assert (complaint or "0 broken") in ran.stdout + ran.stderr
