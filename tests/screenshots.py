"""Fills screenshots/ with photographs of real terminals: `make screenshots`.

Pictures are taken in kitty, and text boards in xterm. Name scenes to take only those.
"""

import os
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

from tests.support.hosting import busy_parlour
from tests.support.terminal import PARLOUR, parlour
from tests.support.window import Window

FOLDER = Path(__file__).parent.parent / "screenshots"
LARGE, SMALL, FILM = (120, 40), (80, 24), (104, 32)
OMOK = "8,8 9,7 7,8 9,8 9,6 8,7 7,7 6,6 6,8 7,6 10,9 8,6 10,8 6,5 5,4 6,4 6,3 5,6"
ENDING = "4,6 7,5 5,3 8,3 7,4 8,5 8,4 5,5 4,5 9,5"
MASTERMIND = ("mastermind", "--secret", "gvro", "--seed", 1)
CHOMP = ("chomp", "--first", "Ada", "--second", "Grace")
GO_BOARD = ("omok", "--black", "Ada", "--white", "Grace")


@contextmanager
def playing(kind, size, *words):
    with Window(kind, size) as window, parlour(*words, size=size, emulator=window) as terminal:
        terminal.until("quit")
        terminal.settle(2)
        yield terminal


def photograph(terminal, quiet=1):
    terminal.settle(quiet)
    return terminal.emulator.photograph()


def save(terminal, name):
    size = f"{terminal.screen.columns}x{terminal.screen.lines}"
    photograph(terminal).save(FOLDER / f"{name}-{size}.png", optimize=True)
    print(name, size, file=sys.stderr)


def type_moves(terminal, moves):
    for move in moves.split():
        terminal.press(move, "enter")
        terminal.settle(0.1)


def boards(kind, size, suffix=""):
    with playing(kind, size, *MASTERMIND) as terminal:
        type_moves(terminal, "rroy bgiv oygg vorb irvo")
        terminal.press("gv")
        terminal.until("Guess 6")
        save(terminal, f"mastermind{suffix}")
    with playing(kind, size, *CHOMP) as terminal:
        type_moves(terminal, "7,11 5,15 9,4 2,18")
        terminal.press("down", *["left"] * 8)
        terminal.until("Bite 3,9")
        save(terminal, f"chomp{suffix}")
    with playing(kind, size, *GO_BOARD) as terminal:
        type_moves(terminal, OMOK)
        terminal.press("up")
        terminal.until("Cursor 4,6")
        save(terminal, f"omok{suffix}")
        if size == LARGE and not suffix:
            type_moves(terminal, ENDING)
            terminal.until("Grace wins")
            save(terminal, "ending")
            terminal.press("a")
            terminal.until(lambda text: "Review" in text and "to judge" not in text)
            terminal.press("end", "up", "up")
            save(terminal, "review")


def pictures():
    for size in (LARGE, SMALL):
        boards("kitty", size)
        with playing("kitty", size) as terminal:
            save(terminal, "home")
    with playing("kitty", LARGE, "puzzle", "omok", "--date", "2026-12-25") as terminal:
        terminal.until("You play")
        terminal.press("t", "left", "left", "down")
        save(terminal, "puzzle")


def text():
    for size in (LARGE, SMALL):
        boards("xterm", size, "-text")


def hosted():
    with (
        tempfile.TemporaryDirectory() as folder,
        Window("kitty", LARGE) as one,
        Window("sixel", LARGE) as other,
        busy_parlour(folder, LARGE, (one, other)) as (lobby, watcher),
    ):
        save(lobby, "lobby")
        save(watcher, "watching")


class Film:
    def __init__(self):
        self.frames, self.holds = [], []

    @contextmanager
    def scene(self, kind, *words):
        """Its frames share a palette, so that each stores only what changed."""
        first = len(self.frames)
        with playing(kind, FILM, *words) as self.terminal:
            yield self.terminal
        shots = self.frames[first:]
        sample = Image.new("RGB", (shots[0].width, 2 * shots[0].height))
        sample.paste(shots[len(shots) // 2])
        sample.paste(shots[-1], (0, shots[0].height))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=4)
        self.frames[first:] = [
            shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots
        ]

    def press(self, *keys, hold=150):
        for key in keys:
            self.terminal.press(key)
            self.frames.append(photograph(self.terminal, 0.5))
            self.holds.append(hold)

    def ending(self, *keys):
        """Photographed as it runs, and then held."""
        self.terminal.press(*keys)
        while self.terminal.read(1):
            self.terminal.settle(0.02)
            self.frames.append(self.terminal.emulator.photograph())
            self.holds.append(70)
        self.press("", hold=1600)


def animation():
    film = Film()
    with film.scene("kitty"):
        film.press("", hold=1600)
    with film.scene("kitty", *GO_BOARD) as terminal:
        type_moves(terminal, f"{OMOK} 4,6 7,5 5,3 8,3 7,4 8,5")
        film.press("", hold=500)
        for steps in (["left"], ["right", *["up"] * 3], ["up"]):
            film.press(*steps, hold=130)
            film.press("enter", hold=500)
        film.press(*["down"] * 5, hold=110)
        film.ending("enter")
    with film.scene("kitty", *MASTERMIND) as terminal:
        type_moves(terminal, "rroy bgiv oygg vorb")
        film.press(*"irvo")
        film.press("enter", hold=700)
        film.press(*"gvro")
        film.ending("enter")
    with film.scene("kitty", *CHOMP, "--rows", 5, "--cols", 8):
        for steps in (["up", "left", "left"], ["up", "up", "left", "left", "left"]):
            film.press(*steps)
            film.press("enter", hold=600)
        for bite in ("1,4", "3,1", "2,2", "1,3", "2,1", "1,2"):
            film.press(f"{bite}\r", hold=380)
        film.ending("enter")
    with film.scene("xterm", *GO_BOARD) as terminal:
        type_moves(terminal, OMOK)
        film.press("", "up", hold=500)
        film.press("enter", hold=1400)
    first, *rest = film.frames
    first.save(
        FOLDER / "parlour.gif", save_all=True, append_images=rest, duration=film.holds, loop=0
    )


SCENES = {scene.__name__: scene for scene in (pictures, text, hosted, animation)}


def in_a_fresh_home(scene):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        scene()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    in_a_fresh_home(lambda: subprocess.run([PARLOUR, "doctor"], check=True))
    for name in sys.argv[1:] or SCENES:
        in_a_fresh_home(SCENES[name])
