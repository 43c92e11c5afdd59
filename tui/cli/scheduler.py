"""`--scheduler`, which moves a command's games to a Dask cluster."""

import re
from concurrent.futures import Executor
from importlib.util import find_spec
from typing import Annotated

import typer

from core.model.game import BadOption, Refusal
from core.model.text import quoted
from core.workers.compiled import Compiled
from tui.terminal.progress import say

_ADDRESS = r"(?:tcp://)?((?:[\w.-]+|\[[\da-f:]+\]):(\d{1,5}))/?"


def _address(text: str) -> str:
    found = re.fullmatch(_ADDRESS, text.strip(), re.ASCII | re.IGNORECASE)
    if not found or not 0 < int(found[2]) < 2**16:
        raise BadOption(f"--scheduler takes tcp://HOST:PORT, not {quoted(text)}.")
    if not find_spec("distributed"):
        raise Refusal('--scheduler needs Dask. In Parlour\'s folder, run: pip install ".[cluster]"')
    return f"tcp://{found[1]}"


Scheduler = Annotated[
    str | None,
    typer.Option(
        parser=_address,
        metavar="tcp://HOST:PORT",
        help="Play on this Dask cluster, in place of --jobs. You must trust it: anyone who can"
        " reach it can run code on it, and on this machine, which unpickles its answers.",
    ),
]


def cluster_at(address: str, engine: Compiled[object] | None = None) -> Executor:
    from core.workers.cluster import Cluster

    return Cluster(address, say, engine)
