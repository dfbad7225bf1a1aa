"""Whether a process of this machine still runs."""

import os

_PROC = "/proc"
_PS_TIMEOUT_SECONDS = 1


def has_ended(pid: int, *, may_run_ps: bool = True) -> bool:
    """Says whether the process is gone, or has ended and only waits to be reaped (a zombie).

    Where there is no /proc, as on macOS, only `ps` can tell a zombie, so without `may_run_ps` it counts as
    alive there.
    """
    if pid <= 0:
        return True
    try:
        os.kill(pid, 0)
    except PermissionError:
        pass  # it is another user's, and may still be a zombie
    except (OSError, OverflowError):
        return True
    if os.path.exists(f"{_PROC}/self/stat"):
        return _is_zombie_in_proc(pid)
    return may_run_ps and _is_zombie_in_ps(pid)


def _is_zombie_in_proc(pid: int) -> bool:
    try:
        with open(f"{_PROC}/{pid}/stat", "rb") as file:
            status = file.read()
    except OSError:
        return False
    # The program's name comes first, in brackets, and may hold spaces and brackets of its own.
    fields = status.rpartition(b")")[2].split()
    if len(fields) < 18:
        return False
    state, threads = fields[0], int(fields[17])
    # The state is that of the first thread, and the others may still be writing.
    return state in (b"Z", b"X") and threads <= 1


def _is_zombie_in_ps(pid: int) -> bool:
    import subprocess  # few commands get this far

    try:
        answer = subprocess.run(
            ["/bin/ps", "-o", "stat=", "-p", str(pid)],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_PS_TIMEOUT_SECONDS,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return answer.stdout.strip().startswith(b"Z")
