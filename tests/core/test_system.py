import os
import subprocess
import sys

import pytest

from core.system import kill_tree, usable_cores
from tests.support.programs import is_gone, wait_until


@pytest.mark.skipif(sys.platform != "linux", reason="sets an affinity mask")
def test_usable_cores_are_those_of_the_affinity_mask():
    mask = os.sched_getaffinity(0)
    assert usable_cores() == len(mask)
    os.sched_setaffinity(0, {min(mask)})
    try:
        assert usable_cores() == 1
    finally:
        os.sched_setaffinity(0, mask)


def test_a_process_is_killed_with_what_it_started():
    command = ["sh", "-c", "sleep 600 & echo $!; wait"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as shell:
        sleeper = int(shell.stdout.readline())
        kill_tree(shell.pid)
    wait_until(lambda: is_gone(sleeper))
