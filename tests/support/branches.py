"""Two branches of a project, in a real git repository."""


def commit(repo, message="change"):
    repo.git("add", "--all")
    repo.git("commit", "--allow-empty", "-m", message)


def diverge(repo, ours, theirs):
    """Commits what is there, then what each function does to it. Leaves `main` checked out, beside `side`."""
    if repo.git("rev-parse", check=False).returncode:
        repo.git("init", "--initial-branch", "main")
    commit(repo, "start")
    repo.git("checkout", "-b", "side")
    theirs()
    commit(repo, "theirs")
    repo.git("checkout", "main")
    ours()
    commit(repo, "ours")


def decay(file):
    """What the host's close does to every learning that the run left alone."""
    file.write(*(record | {"confidence": round(record["confidence"] - 0.05, 2)} for record in file.records))
