"""The layer check. import-linter passes over a module outside its packages, so those are looked for first."""

import os
import sys
import tomllib
from pathlib import Path

from importlinter.cli import lint_imports

ROOT = Path(__file__).resolve().parents[1]
NOT_SOURCE = {"tests", "benchmarks", "screenshots", "build", "dist"}


def modules():
    for folder, subfolders, files in os.walk(ROOT):
        here = Path(folder).relative_to(ROOT)
        subfolders[:] = [
            name
            for name in subfolders
            if not (
                name[0] == "." or str(here / name) in NOT_SOURCE or Path(folder, name, "pyvenv.cfg").exists()
            )
        ]
        yield from (here / name for name in files if name.endswith(".py"))


def strays():
    tools = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]
    layers = next(
        contract["layers"] for contract in tools["importlinter"]["contracts"] if "layers" in contract
    )
    for module in modules():
        package = ["proposals_tui", *module.parent.parts]
        if ".".join(package[:2]) not in layers or not (ROOT / module).with_name("__init__.py").exists():
            yield f"{module} belongs to no layer. Move it into a package of one of {', '.join(layers)}."


os.chdir(ROOT)
sys.path.insert(0, str(ROOT / ".typing"))  # this checkout, whatever is installed
sys.exit("\n".join(strays()) or lint_imports(no_cache=True))
