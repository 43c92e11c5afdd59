"""`parlour omok-train`: teach the Omok engine by self-play."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Annotated, Any

import typer

from core.games.omok.rules import Omok
from core.games.omok.spec import OMOK
from core.games.omok.training.recipe import ROUNDS, Recipe
from core.model.game import Refusal
from core.model.text import counted, folded
from core.workers.thinking import Progress
from tui.cli.scheduler import Scheduler, cluster_at
from tui.terminal.progress import progress_bar, say, wait_for_engine

_USUAL = Recipe()


def _remembered(least: int, about: str, usual: int) -> Any:
    return typer.Option(min=least, help=f"{about}: {usual}, or as the run last had it.")


def omok_train(
    folder: Annotated[Path, typer.Argument(help="Keep the run here, and resume it from here.")],
    rounds: Annotated[int, typer.Option(min=1, help="Stop after this round.")] = ROUNDS,
    pairs: Annotated[int | None, _remembered(1, "Pairs of games in a round", _USUAL.pairs)] = None,
    nodes: Annotated[int | None, _remembered(1, "Nodes for a move", _USUAL.nodes)] = None,
    epochs: Annotated[
        int | None, _remembered(1, "Positions fitted for each one played", _USUAL.epochs)
    ] = None,
    seed: Annotated[int | None, _remembered(0, "The seed", _USUAL.seed)] = None,
    rule: Annotated[
        str | None, typer.Option(help=f"The rule set of a new run: {_USUAL.rule} unless given.")
    ] = None,
    size: Annotated[
        list[int] | None,
        typer.Option(help="The side of the board: 15. Repeat it, and rounds take each in turn."),
    ] = None,
    start: Annotated[
        Path | None, typer.Option("--from", help="Begin a new run with this weights.npz.")
    ] = None,
    jobs: Annotated[int, typer.Option(min=1, max=256, help="Threads that play games.")] = 2,
    scheduler: Scheduler = None,
) -> None:
    """Train the Omok engine's network and search margins, into FOLDER/weights.npz.

    \b
    Examples:
      parlour omok-train runs/first
      parlour omok-train runs/first --rounds 100
      parlour omok-train runs/renju --rule renju --from runs/first/weights.npz
    """
    rule = rule if rule is None else Omok(rule=folded(rule)).rule
    sizes = tuple(Omok(side).size for side in size) if size else None
    amounts = {"pairs": pairs, "nodes": nodes, "epochs": epochs}
    options = {"seed": seed, "rule": rule, "sizes": sizes, **amounts}
    wait_for_engine(OMOK)
    from core.games.omok.training.run import Run

    try:
        run = Run(folder, {k: v for k, v in options.items() if v is not None}, start)
        say(_plan(run.checkpoint.round, rounds, run.checkpoint.recipe))
        executor = cluster_at(scheduler, OMOK.engine) if scheduler else ThreadPoolExecutor(jobs)
        with executor, progress_bar("Training") as report:
            for done in run.carry_on(rounds, executor):
                report(Progress("Training", done.number / rounds))
                losses = f"value loss {done.value_loss:.4f}, policy loss {done.policy_loss:.4f}"
                print(f"Round {done.number}: {done.positions:,} positions, {losses}", flush=True)
    except OSError as error:
        raise Refusal(f"Can't use {error.filename or folder}: {error.strerror}.") from error
    except KeyboardInterrupt:
        say("Stopped. The same command carries on from the last whole round.")
        raise
    say(f"The weights after {counted(run.checkpoint.round, 'round')} are in {run.folder.weights}.")


def _plan(done: int, rounds: int, recipe: Recipe) -> str:
    flags = _as_flags(recipe)
    if not done:
        return f"Starting a run with {flags}."
    if done >= rounds:
        return f"Nothing is left to play. A --rounds above {done} would carry on with {flags}."
    return f"Carrying on from the run's own weights after round {done}, with {flags}."


def _as_flags(recipe: Recipe) -> str:
    flags = f"--seed {recipe.seed} --pairs {recipe.pairs} --nodes {recipe.nodes}"
    sizes = [f"--size {size}" for size in recipe.sizes]
    return " ".join([flags, f"--rule {recipe.rule}", *sizes, f"--epochs {recipe.epochs}"])
