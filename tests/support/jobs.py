"""Jobs for testing the worker pool."""

import os
import time
from pathlib import Path

from core.model.game import Refusal
from core.system import usable_cores
from core.workers.thinking import Progress


def pid(control):
    print("noise on stdout")
    return os.getpid()


def cores(control):
    return usable_cores()


def until_stopped(control):
    control.report(Progress(str(os.getpid())))
    while not control.stopped:
        time.sleep(0.001)


def deaf(control):
    control.report(Progress(str(os.getpid())))
    while True:
        time.sleep(1)


def die_once(marker, control):
    if not Path(marker).exists():
        Path(marker).touch()
        os._exit(9)
    return "second try"


def die(control):
    os._exit(9)


def fail(refuse, control):
    raise Refusal("no") if refuse else ZeroDivisionError("oops")
