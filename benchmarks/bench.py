"""Running the rounds of measures, for one program or for two in turn."""

import os
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from benchmarks import commands, hooks, screen
from benchmarks.results import Results
from benchmarks.timing import ONE_CORE, on_cores

# Each group's functions, with how many rounds each needs for a steady median.
GROUPS = {
    "start": {screen.first_frames: 7},
    "keys": {screen.keys_at_the_usual_size: 1, screen.keys_with_the_host: 1},
    "background": {screen.keys_at_ten_times: 1},
    "journal": {screen.long_history: 5},
    "commands": {commands.at_the_usual_size: 3, commands.with_the_host: 3, commands.at_ten_times: 1},
    "bulk": {commands.lock: 3},
    "hook": {hooks.each_event: 2, hooks.before_a_tool: 2, hooks.with_both_stores: 2, hooks.cold_together: 3},
}
_MOST_RETRIES = 2
_KEPT_VARIABLES = ("PATH", "LANG", "LC_ALL", "TMPDIR", "LD_LIBRARY_PATH")


@contextmanager
def scratch_home():
    """Yields an empty folder that is the home of every process meanwhile. They all run on one core.

    The environment is emptied too, since the variables of an agent or of Python would change the figures.
    """
    kept = {name: os.environ[name] for name in _KEPT_VARIABLES if name in os.environ}
    with tempfile.TemporaryDirectory() as scratch, on_cores(ONE_CORE):
        os.environ.clear()
        os.environ.update(kept, TERM="xterm-256color", HOME=scratch)
        yield Path(scratch)


class Bench:
    """Collects the samples of some programs, which take turns round by round."""

    def __init__(self, programs, scratch):
        self._scratch = scratch
        self._turns = list(programs)
        self._sources = {}  # for each measure, the function that gave it and that function's rounds
        self.samples = {program: [] for program in programs}

    def results(self):
        """Returns the results of each program, in the order in which the programs were given."""
        return [Results(samples) for samples in self.samples.values()]

    def measure(self, functions):
        """Runs each of these functions for its number of rounds."""
        for function, rounds in functions.items():
            print(f"Measuring {function.__module__}.{function.__name__}", file=sys.stderr)
            for _ in range(rounds):
                for program in self._turns:
                    for sample in function(program, self._scratch):
                        self.samples[program].append(sample)
                        self._sources[sample.measure] = function, rounds
                self._turns.reverse()  # so that neither always goes first

    def confirmed(self, faults_in):
        """Returns the measures that `faults_in` still names after they have been measured again.

        Among dozens of measures, one is often disturbed. The earlier samples still count, so a real
        slowdown can't pass by one lucky round.
        """
        for _ in range(_MOST_RETRIES):
            faults = faults_in(*self.results())
            if faults:
                print(f"Once more, for: {'; '.join(faults)}", file=sys.stderr)
                self.measure(dict(self._sources[measure] for measure in faults))
        return faults_in(*self.results())
