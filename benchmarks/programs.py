"""What is measured: this checkout or one of its commits, installed as a user would have it."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

CHECKOUT = Path(__file__).parents[1]
_ENVIRONMENTS = CHECKOUT / ".cache/benchmark"


class Program(NamedTuple):
    """Runs one installed version of proposals-tui."""

    name: str
    environment: Path

    @property
    def python(self):
        return self.environment / "bin/python"

    def command(self, *arguments):
        return [self.environment / "bin/proposals-tui", *arguments]

    def baseline(self, name, *arguments):
        """Returns the command for a script in baselines/, which then uses this version's libraries."""
        return [self.python, CHECKOUT / f"benchmarks/baselines/{name}.py", *arguments]


def _git(*arguments):
    done = subprocess.run(["git", *arguments], cwd=CHECKOUT, capture_output=True, check=False)
    if done.returncode:
        sys.exit(f"git {' '.join(arguments)} failed: {done.stderr.decode().strip()}")
    return done.stdout


def _install(program, source):
    print(f"Installing {program.name}", file=sys.stderr)
    if not program.python.exists():
        subprocess.run([sys.executable, "-m", "venv", program.environment], check=True)
    pip = [program.python, "-m", "pip", "install", source]
    done = subprocess.run(pip, capture_output=True, text=True, check=False)
    if done.returncode:
        sys.exit(f"pip could not install {program.name}:\n{done.stderr}")


def install_checkout():
    """Installs the files as they are now, committed or not."""
    program = Program("this checkout", _ENVIRONMENTS / "checkout")
    names = _git("ls-files", "-z", "--cached", "--others", "--exclude-standard").decode().split("\0")
    # From a copy, since a build folder in the checkout would bring back modules that have been deleted.
    with tempfile.TemporaryDirectory() as source:
        for name in names:
            if (CHECKOUT / name).is_file():
                Path(source, name).parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(CHECKOUT / name, Path(source, name))
        _install(program, source)
    return program


def install_commit(ref):
    """Installs a commit, unless an earlier run has done so."""
    commit = _git("rev-parse", "--verify", "--short=8", f"{ref}^{{commit}}").decode().strip()
    program = Program(ref, _ENVIRONMENTS / commit)
    if not program.command()[0].exists():
        with tempfile.TemporaryDirectory() as source:
            subprocess.run(["tar", "-x", "-C", source], input=_git("archive", commit), check=True)
            _install(program, source)
    return program
