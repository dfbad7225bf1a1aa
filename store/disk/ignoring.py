"""Keeping files out of git by a .gitignore beside them. No rule further up overrules it, on any branch."""

from __future__ import annotations

import os

EVERYTHING = b"*\n"


def ignore_in(folder: str, rules: bytes) -> None:
    """Makes the folder, and has its .gitignore end with these rules, since the last that matches decides."""
    present = rules_in(folder)
    if (b"\n" + present.replace(b"\r\n", b"\n")).endswith(b"\n" + rules):
        return
    if present and not present.endswith(b"\n"):
        present += b"\n"
    os.makedirs(folder, exist_ok=True)
    temporary = f"{folder}/.gitignore.{os.urandom(4).hex()}"
    try:
        with open(temporary, "xb") as new:
            new.write(present + rules)
            new.flush()
            os.fsync(new.fileno())
        os.replace(temporary, f"{folder}/.gitignore")
    finally:
        if os.path.lexists(temporary):
            os.unlink(temporary)


def rules_in(folder: str) -> bytes:
    try:
        # Git does not follow a link here either.
        with open(os.open(f"{folder}/.gitignore", os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file:
            return file.read().strip(b"\0")  # a power cut can leave zeros
    except OSError:
        return b""
