"""The `parlour` command."""

import gc
import logging
import os
import sys
from contextlib import suppress
from typing import NoReturn

from core.model.game import BadOption, Refusal
from core.model.text import printable
from core.system import write_any_text
from tui.crash import Crashed, log_path, log_to_file

_OBJECTS_BETWEEN_COLLECTIONS = 200_000


def _run(words: list[str]) -> int | None:
    if words or "_PARLOUR_COMPLETE" in os.environ:
        from tui.cli import commands

        return commands.run(words)
    from tui import launch  # With no words to parse, the home screen needn't wait for Typer.

    launch.open_home()
    return 0


def main() -> None:
    # A launch makes many objects and no garbage; looking for some took a sixth of its time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    log_to_file()
    write_any_text()
    try:
        status = _run(sys.argv[1:])
        sys.stdout.flush()
    except Refusal as refusal:
        _fail(str(refusal), 2 if isinstance(refusal, BadOption) else 1)
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:
        os._exit(1)
    except OSError as error:
        _fail(f"{error.strerror or error}{f': {error.filename}' if error.filename else ''}", 1)
    except Exception as error:
        if not isinstance(error, Crashed):
            logging.getLogger(__name__).exception("Parlour crashed")
        _fail(f"Parlour crashed. Your games are saved, and the details are in {log_path()}", 1)
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    print(f"parlour: {printable(' '.join(message.split()))}", file=sys.stderr)
    try:
        sys.stdout.flush()
    except OSError:  # Python would try again as it exits, and report the failure a second time.
        with suppress(OSError):
            sys.stdout.close()
    sys.exit(status)
