"""The one exception that leaves the store."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager

_NEXT_STEP = {
    errno.ENOSPC: "Free some disk space",
    errno.EDQUOT: "Free some disk space",
    errno.EFBIG: "Raise the limit on file size",
    errno.EACCES: "Check its permissions",
    errno.EPERM: "Check its permissions",
    errno.EROFS: "Mount it writable",
    errno.ELOOP: "Delete the link, or put the real file or folder in its place,",
    errno.EISDIR: "Move the folder out of the way",
    errno.ENOTDIR: "Move the file that stands where a folder should be",
    errno.EEXIST: "Move the file that stands where a folder should be",
}


class StoreError(Exception):
    """A file or the lock can't be used. The message names the cause and the next step."""


def explain(error: OSError) -> str:
    """Returns the cause of an OS error and the next step, as words for a message."""
    return f"{error.strerror or error}. {_NEXT_STEP.get(error.errno or 0, 'Check the file')} and try again"


@contextmanager
def explained(attempt: str) -> Iterator[None]:
    """Turns an OSError inside the block into a StoreError that begins "Can't <attempt>"."""
    try:
        yield
    except OSError as error:
        raise StoreError(f"Can't {attempt}: {explain(error)}.") from error
