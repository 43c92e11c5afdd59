"""The table of commands. Each is imported only when it is named, which keeps a launch quick."""

from collections.abc import Callable
from functools import partial

import typer

from tui.flags.games import GAME_COMMANDS

Command = Callable[..., None] | typer.Typer


def _game(name: str) -> Command:
    from tui.cli.play import starting

    return starting(GAME_COMMANDS[name].read)


def _resume() -> Command:
    from tui.cli.play import resume

    return resume


def _learn() -> Command:
    from tui.cli.learn import learning
    from tui.flags.learning import learn

    return learning(learn)


def _practice() -> Command:
    from tui.cli.learn import learning
    from tui.flags.learning import practice

    return learning(practice)


def _puzzle() -> Command:
    from tui.cli.learn import learning
    from tui.flags.learning import puzzle

    return learning(puzzle)


def _review() -> Command:
    from tui.cli.review import review

    return review


def _analyze() -> Command:
    from tui.cli.analyze import analyze

    return analyze


def _stats() -> Command:
    from tui.cli.stored import stats

    return stats


def _export() -> Command:
    from tui.cli.stored import export

    return export


def _import() -> Command:
    from tui.cli.importing import import_games

    return import_games


def _backup() -> Command:
    from tui.cli.backup import backup

    return backup


def _restore() -> Command:
    from tui.cli.backup import restore

    return restore


def _convert() -> Command:
    from tui.cli.convert import convert

    return convert


def _solve() -> Command:
    from tui.cli.solve import group

    return group


def _omok_server() -> Command:
    from tui.cli.classic import server

    return server


def _omok_client() -> Command:
    from tui.cli.classic import client

    return client


def _serve() -> Command:
    from tui.cli.serve import serve

    return serve


def _arena() -> Command:
    from tui.cli.arena import arena

    return arena


def _mark() -> Command:
    from tui.cli.mark import mark

    return mark


def _try() -> Command:
    from tui.cli.try_bot import try_bot

    return try_bot


def _omok_train() -> Command:
    from tui.cli.omok_train import omok_train

    return omok_train


def _bench() -> Command:
    from tui.cli.upkeep import bench

    return bench


def _doctor() -> Command:
    from tui.cli.upkeep import doctor

    return doctor


# Help lists them in this order.
COMMANDS: dict[str, Callable[[], Command]] = {
    **{name: partial(_game, name) for name in GAME_COMMANDS},
    "resume": _resume,
    "learn": _learn,
    "practice": _practice,
    "puzzle": _puzzle,
    "review": _review,
    "analyze": _analyze,
    "stats": _stats,
    "export": _export,
    "import": _import,
    "convert": _convert,
    "backup": _backup,
    "restore": _restore,
    "solve": _solve,
    "omok-server": _omok_server,
    "omok-client": _omok_client,
    "serve": _serve,
    "try": _try,
    "arena": _arena,
    "mark": _mark,
    "omok-train": _omok_train,
    "bench": _bench,
    "doctor": _doctor,
}
