"""What pictures cost at 120x40, with cells of 10x20 pixels: launch, and bytes."""

import json
import os
import tempfile
import time
from random import Random
from statistics import median

from core.games.omok.rules import Omok
from tests.bench.screens import RUNS, SWEEP, seconds_until
from tests.support.graphics import Emulator
from tests.support.terminal import parlour, run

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


def keys(protocol, *words):
    emulator = Emulator(protocol, SIZE)
    with parlour(*words, "--seed", 1, size=SIZE, emulator=emulator) as terminal:
        terminal.until(lambda _: emulator.picture_bytes)
        terminal.settle(1.5)
        first, sizes = emulator.picture_bytes, []
        for key in [*SWEEP, "home", *["up"] * 9]:
            before = len(terminal.output)
            terminal.press(key)
            terminal.read(1)  # A key at an edge draws nothing.
            terminal.settle(0.3)
            if key != "home":
                sizes.append(len(terminal.output) - before)
        idle = terminal.read(1.5)
    print(
        f"{protocol}, {' '.join(words)}: first picture {first / 1000:.0f} kB; an arrow key "
        f"{median(sizes) / 1000:.1f} kB, at most {max(sizes) / 1000:.1f}; idle {idle}"
    )


def crowded(protocol, stones):
    """Scattered stones, which cost sixel the most."""
    rng, board = Random(1), Omok().start(0)
    while len(board.stones) < stones:
        if not (played := board.play(board.random_move(rng))).outcome:
            board = played
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump({"game": "omok", "moves": list(map(str, board.placed))}, file)
        file.flush()
        emulator = Emulator(protocol, SIZE)
        with parlour("omok", "--from", file.name, size=SIZE, emulator=emulator) as terminal:
            terminal.until(lambda _: emulator.picture_bytes)
            terminal.settle(1.5)
    print(f"{protocol}, {stones} stones: first picture {emulator.picture_bytes / 1000:.0f} kB")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        run("doctor")
        launch()
        for each in PICTURE_BEGINS:
            for game in (["omok"], ["mastermind"], ["chomp"], ["chomp", "--treats"]):
                keys(each, *game)
            for stones in (60, 120):
                crowded(each, stones)
