import os
import shutil
import subprocess

import pytest

from tests.agents.isolation import Isolated, fetched_programs


@pytest.fixture(scope="session")
def programs():
    """The folder of the real agents. They are only ever started cut off from the network."""
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rn", "true"], check=False).returncode:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("Can't isolate the agents: `unshare -rn` fails")
    return fetched_programs()


@pytest.fixture
def isolated(programs, plain, home):
    return Isolated(programs, plain, home)
