"""`parlour omok-train`: teach the Omok engine by self-play."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from core.games.omok.spec import OMOK
from core.games.omok.training.recipe import ROUNDS, Recipe
from core.model.game import Refusal
from core.model.text import counted, printable
from core.workers.thinking import Progress
from tui.cli.progress import progress_bar, wait_for_engine

_USUAL = Recipe()


def _remembered(least: int, about: str, usual: int) -> Any:
    return typer.Option(min=least, help=f"{about}: {usual}, or as the run last had it.")


def omok_train(
    folder: Annotated[Path, typer.Argument(help="Keep the run here, and resume it from here.")],
    rounds: Annotated[int, typer.Option(min=1, help="Stop after this round.")] = ROUNDS,
    pairs: Annotated[int | None, _remembered(1, "Pairs of games in a round", _USUAL.pairs)] = None,
    nodes: Annotated[int | None, _remembered(1, "Nodes for a move", _USUAL.nodes)] = None,
    seed: Annotated[int | None, _remembered(0, "The seed", _USUAL.seed)] = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Threads that play games.")] = 2,
) -> None:
    """Train the Omok engine's network and search margins, into FOLDER/weights.npz.

    \b
    Examples:
      parlour omok-train runs/first
      parlour omok-train runs/first --rounds 100
    """
    wait_for_engine(OMOK)
    from core.games.omok.training.course import Course

    options = {"seed": seed, "pairs": pairs, "nodes": nodes}
    try:
        course = Course(folder, {k: v for k, v in options.items() if v is not None}, jobs)
        if course.done:
            recipe = " ".join(f"--{k} {v}" for k, v in course.recipe._asdict().items())
            _say(f"Carrying on after round {course.done}, with {recipe}.")
        with progress_bar("Training") as report:
            for done in course.run(rounds):
                report(Progress("Training", done.number / rounds))
                losses = f"value loss {done.value_loss:.4f}, policy loss {done.policy_loss:.4f}"
                print(f"Round {done.number}: {done.positions:,} positions, {losses}", flush=True)
    except OSError as error:
        raise Refusal(f"Can't use {error.filename or folder}: {error.strerror}.") from error
    except KeyboardInterrupt:
        _say("Stopped. The same command carries on from the last whole round.")
        raise
    _say(f"The weights after {counted(course.done, 'round')} are in {course.folder.weights}.")


def _say(text: str) -> None:
    print(printable(text), file=sys.stderr)
