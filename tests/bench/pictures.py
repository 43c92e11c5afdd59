"""What pictures cost at 120x40, with cells of 10x20 pixels: launch, bytes and processor time."""

import os
import tempfile
import time
from random import Random
from statistics import median

from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from tests.bench.screens import RUNS, seconds_until
from tests.support.graphics import Emulator
from tests.support.terminal import parlour, run
from tui.catalog import ui_of
from tui.drawing.pictures.tiles import changed_tiles
from tui.drawing.terminal import Graphics, Terminal
from tui.drawing.theme import Look
from tui.terminal.kitty import KittyImages
from tui.terminal.pictures import codes_for

ROOM = (92, 38)
"""What the game screen leaves for the board."""
SIZE = (120, 40)
PICTURE_BEGINS = {"kitty": b"a=p,", "sixel": b"\x1bP0;1q"}


def seconds_to_open(protocol):
    """To the first frame, which is text, and to the first picture. The terminal answers at once."""
    emulator, began = Emulator(protocol, SIZE), time.perf_counter()
    with parlour("omok", size=SIZE, emulator=emulator) as terminal:
        while b"\x1b[c" not in terminal.output:
            terminal.read()
        seen = b"quit" in terminal.output
        text = time.perf_counter() - began if seen else seconds_until(terminal, b"quit", began)
        return text, seconds_until(terminal, PICTURE_BEGINS.get(protocol, b""), began)


def launch():
    kinds = ("text", *PICTURE_BEGINS)
    runs = [{kind: seconds_to_open(kind) for kind in kinds} for _ in range(RUNS)]
    plain = median(each["text"][0] for each in runs)
    for kind in PICTURE_BEGINS:
        text, picture = (median(each[kind][index] for each in runs) for index in (0, 1))
        print(
            f"{kind}: first frame {text * 1000:.0f} ms, {text / plain:.2f}x without pictures; "
            f"first picture {picture * 1000:.0f} ms"
        )


def played(rules, moves):
    """After random moves, whose scattered stones cost the most."""
    rng, position = Random(1), rules.start(1)
    for _ in range(moves):
        while (after := position.play(position.random_move(rng))).outcome:
            pass
        position = after
    return position


def every_arrow_key(view):
    """Steps across each row and down each column, or through each peg's colors."""
    if view.position.rules.name == "mastermind":
        for slot in range(view.position.rules.pegs):
            view.code.slot = slot
            for _ in range(view.position.rules.colors):
                yield
                view.code.turn(1)
        return
    rows, cols = view.rows - 1, view.cols - 1
    across = ([(0, 1)] * cols + [(1, 0)] + [(0, -1)] * cols + [(1, 0)]) * (view.rows // 2 + 1)
    down = ([(-1, 0)] * rows + [(0, -1)] + [(1, 0)] * rows + [(0, -1)]) * (view.cols // 2 + 1)
    view.step(-rows, -cols)
    for step in across + [(0, 1)] * cols + down:
        yield
        view.step(*step)


def costs(name, position, graphics):
    view, terminal = ui_of(position.rules.name).view(position), Terminal(graphics=graphics)
    look, kitty, shown, sizes, times = Look.of("evening", terminal), KittyImages(), None, [], []
    for _ in every_arrow_key(view):
        picture, began = view.paint(*ROOM, look).picture.picture, time.process_time()
        tiles, shown = changed_tiles(shown, picture, terminal), picture
        sizes.append(len(codes_for(tiles, (0, 0), terminal, kitty)) / 1000)
        times.append((time.process_time() - began) * 1000)
    print(
        f"{graphics}, {name}: first picture {sizes[0]:.0f} kB in {times[0]:.0f} ms; an arrow key "
        f"{median(sizes):.1f} kB in {median(times):.1f} ms, at most {max(sizes[1:]):.1f} kB"
    )


def keys():
    positions = {
        "Omok": played(Omok(), 0),
        "Omok with 120 stones": played(Omok(), 120),
        "Mastermind": played(Mastermind(), 1),
        "Chomp": played(Chomp(), 0),
        "Chomp with treats": played(Chomp(treats=True), 0),
    }
    for name, position in positions.items():
        for graphics in (Graphics.KITTY, Graphics.SIXEL):
            costs(name, position, graphics)


if __name__ == "__main__":
    keys()
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        run("doctor")
        launch()
