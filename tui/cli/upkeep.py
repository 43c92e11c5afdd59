"""The commands that check on an installation."""

import json
import platform
import shutil
import time
from importlib.metadata import version

import typer

from core.catalog import GAMES
from core.storage import schema
from core.storage.database import StoreTrouble
from core.storage.paths import cache_dir, settings_path
from core.storage.store import Store
from core.system import is_terminal, terminal_environment
from tui.drawing.terminal import Depth, Terminal
from tui.flags.common import Json
from tui.settings.keymap_file import load_keymap
from tui.terminal.progress import wait_for_engine, with_progress

_DEPTHS = {
    Depth.NONE: "no color",
    Depth.SIXTEEN: "16 colors",
    Depth.INDEXED: "256 colors",
    Depth.TRUE: "true color",
}


def doctor() -> None:
    """Check the terminal and the directories, and compile the engines.

    \b
    Example:
      parlour doctor
    """
    terminal, size = Terminal.detect(terminal_environment()), shutil.get_terminal_size()
    glyphs = "Unicode" if terminal.unicode else "ASCII"
    _report("version", f"{version('parlour')} on Python {platform.python_version()}")
    found = f"{size.columns}x{size.lines}, {_DEPTHS[terminal.depth]}, {glyphs}"
    _report("terminal", found if is_terminal(1) else "none, so games are played line by line")
    store = Store(GAMES)
    try:
        store.database.run(schema.verify)
        trouble = store.database.trouble
    except StoreTrouble as error:
        trouble = str(error)
    store.close()
    _report("games", store.database.news or str(store.database.path), trouble)
    mistakes = " ".join(load_keymap(settings_path())[1])
    _report(
        "settings",
        f"{settings_path()}{'' if settings_path().exists() else ' (none yet)'}",
        mistakes,
    )
    _report("cache", str(cache_dir()))
    for game, spec in GAMES.items():
        began, was_compiled = time.monotonic(), spec.engine.is_compiled()
        wait_for_engine(spec)
        _report(
            game, f"{'loaded' if was_compiled else 'compiled'} in {time.monotonic() - began:.1f} s"
        )
    if trouble or mistakes:
        raise typer.Exit(1)


def _report(subject: str, finding: str, problem: str = "") -> None:
    print(f"{'FAIL' if problem else 'ok':5}{subject:12}{problem or finding}", flush=True)


def bench(as_json: Json = False) -> None:
    """Give each engine fixed work. Its node count is a signature of its search.

    \b
    Examples:
      parlour bench
      parlour bench --json
    """
    results = {}
    for game, spec in GAMES.items():
        wait_for_engine(spec)
        began = time.perf_counter()
        nodes = with_progress(game.title(), spec.engine.load().bench)
        seconds = time.perf_counter() - began
        results[game] = {
            "nodes": nodes,
            "seconds": round(seconds, 3),
            "speed": round(nodes / seconds),
            "signature": nodes,
        }
        if not as_json:
            speed = f"{nodes / seconds:15,.0f} nodes/s"
            print(
                f"{game:11}{nodes:14,} nodes {seconds:6.2f} s {speed}  signature {nodes}",
                flush=True,
            )
    if as_json:
        print(json.dumps(results))
