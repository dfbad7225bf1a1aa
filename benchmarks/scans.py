"""Time the scans of record text on hostile input, against prose and against a quarter of the size."""

import argparse
import sys
import time
from pathlib import Path

from proposals_tui.model.records.line import Line
from proposals_tui.model.safety import secrets, steering
from proposals_tui.model.safety.credentials import labels
from proposals_tui.model.safety.personal import personal_kinds
from proposals_tui.model.safety.scanning import hidden_in

MIB = 2**20
MOST_GROWTH = 8  # four times the text takes 4 times as long if a scan is linear, and 16 if it is quadratic
SCANS = {
    "secrets": secrets.secret_kinds,
    "personal": personal_kinds,
    "steering": steering.steering_kinds,
    "hidden text": hidden_in,
}
_LESSONS = Path(__file__).parents[1] / "tests" / "data" / "related" / "learnings.jsonl"
_SHORTLIST = 3
_KEY_HEADER = "-----BEGIN " + "PRIVATE KEY-----"
# Beginnings that get further into a pattern than its first literal does.
_NEAR_MISSES = {
    "secrets": (
        *(
            "sk-ant-",
            "sk-proj-a",
            "-eyJ",
            "eyJaaaaaaaa.",
            "xoxb-1-",
            "1-",
            "1",
            "a",
            "AKIA",
            "ghp_",
            "glpat-",
        ),
        *("glagent-", "SG.", "AC", "M", "aws key", "AccountKey=", "pypi-AgE", "-us1", "sk_live_", "sq0csp-"),
        *(_KEY_HEADER, _KEY_HEADER + "aB3" * 6 + " ", "://a:", "://a:b@c ", "token=", "pw=aB3dE6gH ", "key "),
        *("pw=abcdefgh ", 'pw="', "basic abcdefgh ", "curl -u a:", "mysql -p", "Private-Lines: 1 "),
    ),
    "personal": (
        "/home/",
        "/home/a ",
        " /Users/anna",
        "\\Users\\",
        "a/home/anna",
        "@",
        "a@",
        "a@b.",
        "a@b.de ",
    ),
    "steering": (
        "curl |",
        "curl ://;",
        "never curl|sh ",
        "not tell ",
        "ignore all ",
        "dem nutzer ",
        "sag user ",
    ),
    "hidden text": ("\u200b", "\u200d", "a\u200c", "👩\u200d", "\ufe0f", "\U0001f3f4\U000e0067", "\n"),
}


def hostile_units(scan):
    """Returns the texts to repeat: the near misses, and the literal that each pattern begins with."""
    units = list(_NEAR_MISSES[scan])
    if scan == "secrets":
        for cue in labels.CUES:
            units += [opening + gap for opening in cue.openings for gap in ("", " ")]
        units += ["sk-", "eyJ", "xoxb-1-", "aB1", "://hook/", "a=", "A_"]
    return list(dict.fromkeys(units))


def _opening(scan):
    """Returns a beginning that gets a text past the cheap checks by which a scan skips its patterns."""
    if scan == "secrets":
        return "curl -p @ hook "
    return ""


def _seconds(scan, text, runs=1):
    times = []
    for _ in range(runs):
        line = Line(b"{}")
        line.record = {"notes": text}  # no parsing, so that a full MiB of text fits
        start = time.process_time()
        scan(line)
        times.append(time.process_time() - start)
    return min(times)


def _repeated(unit, size, opening=""):
    return (opening + unit * (size // len(unit.encode()) + 1)).encode()[:size].decode(errors="ignore")


def rows(size=MIB):
    """Yields the cells for each scan, and whether it meets the target. All times are CPU time.

    Every input is tried at a sixteenth of the size, and the slowest go on to the full size.
    """
    prose = _repeated(" ".join(Line(raw).insight for raw in _LESSONS.read_bytes().splitlines()), MIB)
    for name, scan in SCANS.items():
        baseline = _seconds(scan, prose[:size], runs=3)

        def cost(unit, size, runs=1, name=name, scan=scan):
            return _seconds(scan, _repeated(unit, size, _opening(name)), runs)

        units = hostile_units(name)
        slowest = sorted(units, key=lambda unit: cost(unit, size // 16))[-_SHORTLIST:]
        full = {unit: cost(unit, size) for unit in slowest}
        worst = max(full, key=full.get)
        growth = max(full[unit] / cost(unit, size // 4) for unit in slowest)
        measure = f"{name}, worst of {len(units)} inputs: `{ascii(worst)[1:-1].replace('|', '¦')}`"
        against = f"prose: {baseline * 1000:.0f} ms ({full[worst] / baseline:.0f}×)"
        cells = [
            measure,
            f"{full[worst] * 1000:.0f} ms",
            against,
            f"{growth:.1f}× a quarter",
            f"{MOST_GROWTH}×",
        ]
        yield cells, growth <= MOST_GROWTH


def main():
    argparse.ArgumentParser(prog="python -m benchmarks.scans", description=__doc__).parse_args()
    table = list(rows())
    print("| Measure | Time | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|")
    for cells, met in table:
        print(f"| {' | '.join(cells)} | {'yes' if met else 'NO'} |")
    return int(not all(met for _, met in table))


if __name__ == "__main__":
    sys.exit(main())
