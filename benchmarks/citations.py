"""Citations in a repository of 50,000 files and 5,000 commits: `python -m benchmarks.citations`."""

import random
import statistics
import subprocess
import tempfile
import time
from collections import defaultdict
from pathlib import Path
from unittest import mock

from proposals_tui.model.records.line import Line
from proposals_tui.store.git.repository import Repository

FILES, COMMITS = 50_000, 5_000
HEADINGS = ("Measure", "git processes", "Median", "Against git ls-files")
_BASELINE = "git ls-files -co --exclude-standard"


def _git(root, *arguments, stdin=None):
    return subprocess.run(["git", *arguments], cwd=root, input=stdin, capture_output=True, check=True).stdout


def _data(text):
    return f"data {len(text)}\n{text}\n"


def _file(path, version):
    return f"M 100644 inline {path}\n" + _data(f"// {path}\n" * 9 + f"// {version}\n")


def build(root):
    """Builds the repository, and returns its files, those that have gone, and its commits.

    Each commit changes three files, and one in ten also moves a file and removes another.
    """
    rng = random.Random(1)
    present = [f"packages/p{n % 50}/src/m{n // 50 % 40}/file{n}.ts" for n in range(FILES + COMMITS // 10)]
    moved, gone, stream = [], [], []
    for number in range(COMMITS):
        when = 1_700_000_000 + number * 600
        stream += [f"commit refs/heads/main\ncommitter A <a@example.invalid> {when} +0000\n", _data("Work")]
        changed = present
        if number:
            changed = rng.sample(present, 3)
        stream += [_file(path, number) for path in changed]
        if number % 10 == 5:
            gone.append(present.pop(rng.randrange(len(present))))
            moved.append(present.pop(rng.randrange(len(present))))
            present.append(moved[-1].replace(".ts", "-moved.ts"))
            stream.append(f"D {gone[-1]}\nR {moved[-1]} {present[-1]}\n")
    _git(root, "init", "-b", "main")
    _git(root, "fast-import", "--quiet", stdin="".join(stream).encode())
    _git(root, "reset", "--hard")
    return present, moved + gone, _git(root, "rev-list", "HEAD").decode().split()


def _queue(rng, size, present, commits, missing):
    """Returns records that each cite a line by its file's name, a commit, and one of `missing`."""
    return [
        Line.of(
            {
                "insight": f"Next.js 15.2 breaks {rng.choice(present).rpartition('/')[2]}:4.",
                "evidence": f"Since {rng.choice(commits)[:9]}. {rng.choice(missing)}",
            }
        )
        for _ in range(size)
    ]


def _measured(work, *arguments):
    """Returns the work's result, and its cost: the number of git processes, and the milliseconds."""
    with mock.patch.object(subprocess, "run", wraps=subprocess.run) as run:
        start = time.perf_counter()
        result = work(*arguments)
        return result, (run.call_count, (time.perf_counter() - start) * 1000)


def _one_run(root, present, missing, commits):
    rng = random.Random(2)
    yield _BASELINE, _measured(_git, root, *_BASELINE.split()[1:])[1]
    yield "git ls-files", _measured(_git, root, "ls-files")[1]
    for name, absent, each in (("all files found", [""], 2), ("each with a moved or gone file", missing, 3)):
        for size in (30, 300):
            repository, lines = Repository(root), _queue(rng, size, present, commits, absent)
            cites, cost = _measured(repository.cites, lines)
            assert {len(found) for found in cites.values()} == {each}
            yield f"queue of {size}, {name}", cost
    yield "the same queue again", _measured(repository.cites, lines)[1]
    yield "one more record", _measured(repository.cites, _queue(rng, 1, present, commits, [""]))[1]
    yield "refresh, nothing changed", _measured(repository.refresh)[1]
    yield "view of a file", _measured(repository.view, cites[lines[0]][0], 1_700_000_000)[1]
    yield "view of a commit", _measured(repository.view, cites[lines[0]][1], None)[1]
    repository.prepare()
    yield "completing a tail", _measured(repository.complete, "file4999", 20)[1]
    (root / ".git/index").touch()
    assert repository.refresh()
    yield "queue of 300 after the index changed", _measured(repository.cites, lines)[1]


def rows(runs=5):
    """Returns the cells under HEADINGS."""
    samples = defaultdict(list)
    with tempfile.TemporaryDirectory() as scratch:
        built = build(Path(scratch))
        for _ in range(runs):
            for name, cost in _one_run(Path(scratch), *built):
                samples[name].append(cost)
    medians = {name: statistics.median(ms for _, ms in costs) for name, costs in samples.items()}
    return [
        [name, str(max(samples[name])[0]), f"{ms:.1f} ms", f"{ms / medians['git ls-files']:.1f}×"]
        for name, ms in medians.items()
    ]


if __name__ == "__main__":
    for cells in (HEADINGS, ["---"] * len(HEADINGS), *rows()):
        print(f"| {' | '.join(cells)} |")
