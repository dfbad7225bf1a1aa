"""What is measured: this checkout, installed as a user would have it."""

import subprocess
import sys
from pathlib import Path

_CHECKOUT = Path(__file__).parents[1]
_OURS = _CHECKOUT / ".cache/benchmark/ours"

PROGRAM = _OURS / "bin/proposals-tui"
FLOOR, DATA_TABLE = (
    [_OURS / "bin/python", _CHECKOUT / f"benchmarks/baselines/{name}.py"] for name in ("floor", "table")
)


def install():
    if not _OURS.exists():
        subprocess.run([sys.executable, "-m", "venv", _OURS], check=True)
    pip = [_OURS / "bin/python", "-m", "pip", "--disable-pip-version-check"]
    subprocess.run([*pip, "install", "--quiet", _CHECKOUT], check=True)
