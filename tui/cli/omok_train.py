"""`parlour omok-train`: teach the Omok engine by self-play."""

from pathlib import Path
from typing import Annotated

import typer

from core.ai.thinking import Progress
from core.game import Refusal
from core.games.omok.rules import Omok
from tui.cli.progress import progress_bar, wait_for_engine


def omok_train(
    folder: Annotated[Path, typer.Argument(help="Keep the run here, and resume it from here.")],
    rounds: Annotated[int, typer.Option(min=1, help="Stop after this round.")] = 23,
    pairs: Annotated[int, typer.Option(min=1, help="Pairs of games in a round.")] = 400,
    nodes: Annotated[int, typer.Option(min=1, help="Nodes for a move.")] = 1500,
    seed: Annotated[int, typer.Option(min=0, help="The same seed repeats a run.")] = 1,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Threads that play games.")] = 2,
) -> None:
    """Train the Omok engine's network and search margins, into FOLDER/weights.npz.

    \b
    Examples:
      parlour omok-train runs/first
      parlour omok-train runs/first --rounds 40
    """
    wait_for_engine(Omok.name)
    from core.games.omok.training.course import Course, run

    course = Course(folder, seed, pairs, nodes, jobs)
    try:
        with progress_bar("Training") as report:
            for done in run(course, rounds):
                report(Progress("Training", done.number / rounds))
                losses = f"value loss {done.value_loss:.4f}, policy loss {done.policy_loss:.4f}"
                print(f"Round {done.number}: {done.positions:,} positions, {losses}", flush=True)
    except OSError as error:
        raise Refusal(f"Can't use {error.filename or folder}: {error.strerror}.") from error
