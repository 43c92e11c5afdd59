"""Fills screenshots/ from the real app on a pseudo-terminal: `make screenshots`."""

import os
import re
import subprocess
import sys
import tempfile
from itertools import product
from pathlib import Path
from random import Random

from PIL import Image

from core.games.mastermind.pegs import Code, score
from core.games.mastermind.rules import Mastermind
from tests.support.hosting import busy_parlour
from tests.support.picture import picture
from tests.support.terminal import PARLOUR, parlour, run

FOLDER = Path(__file__).parent.parent / "screenshots"
SIZES = ((80, 24), (120, 40))
OMOK = "8,8 9,7 7,8 9,8 9,6 8,7 7,7 6,6 6,8 7,6 10,9 8,6 10,8 6,5 5,4 6,4 6,3 5,6"
ENDING = "4,6 7,5 5,3 8,3 7,4 8,5 8,4 5,5 4,5 9,5"


def save(terminal, name):
    terminal.settle(0.6)
    size = f"{terminal.screen.columns}x{terminal.screen.lines}"
    picture(terminal.screen).save(FOLDER / f"{name}-{size}.png", optimize=True)
    print(name, size, file=sys.stderr)


def type_moves(terminal, moves):
    for move in moves.split():
        terminal.press(move, "enter")


def games(size):
    with parlour("mastermind", "--secret", "gvro", "--seed", 1, size=size) as terminal:
        terminal.until("Guess 1")
        type_moves(terminal, "rroy bgiv oygg vorb irvo")
        terminal.press("gv")
        terminal.until("Guess 6")
        save(terminal, "mastermind")
    with parlour("chomp", "--first", "Ada", "--second", "Grace", size=size) as terminal:
        terminal.until("Ada to move")
        type_moves(terminal, "7,11 5,15 9,4 2,18")
        terminal.press("down", *["left"] * 8)
        terminal.until("Bite 3,9")
        save(terminal, "chomp")
    with parlour("omok", "--black", "Ada", "--white", "Grace", size=size) as terminal:
        terminal.until("Ada to move")
        type_moves(terminal, OMOK)
        terminal.press("up")
        terminal.until("Cursor 4,6")
        save(terminal, "omok")
        type_moves(terminal, ENDING)
        terminal.press("a")
        terminal.until(lambda text: "Review" in text and "to judge" not in text)
        terminal.press("end", "up", "up")
        save(terminal, "review")
    with parlour(size=size) as terminal:
        terminal.until("Continue")
        terminal.press("down", "left")
        save(terminal, "home")
    with parlour("puzzle", "omok", "--date", "2026-12-25", size=size) as terminal:
        terminal.until("You play")
        terminal.press("t", "left", "left", "down")
        save(terminal, "puzzle")


def stats():
    """Of a script that always guesses some code that still fits."""
    rules, rng = Mastermind(), Random(1)
    for seed in range(24):
        secret, guesses = rules.random_code(rng), []
        fitting = list(map(Code, product(range(rules.colors), repeat=rules.pegs)))
        while secret not in guesses:
            guesses.append(guess := rng.choice(fitting))
            fitting = [code for code in fitting if score(code, guess) == score(secret, guess)]
        run("mastermind", "--secret", secret, "--seed", seed, typed="\n".join(map(str, guesses)))
    with parlour(size=SIZES[1]) as terminal:
        terminal.until("Stats")
        terminal.click(*terminal.find("Stats"))
        terminal.until("best streak")
        save(terminal, "stats")


def hosted(size):
    with tempfile.TemporaryDirectory() as folder, busy_parlour(folder, size) as (lobby, watcher):
        save(lobby, "lobby")
        save(watcher, "watching")


def animation():
    frames = []

    def film(terminal, *keys, hold=140):
        for key in keys:
            terminal.press(key)
            terminal.settle(0.25)
            frames.append((picture(terminal.screen), hold))

    with parlour(size=(110, 37)) as terminal:
        terminal.until("Make five")
        film(terminal, "", "enter", hold=1200)
        for guess in ("rroy", "bgiv", "oygg"):
            film(terminal, *guess)
            film(terminal, "enter", hold=600)
        terminal.press("escape")
        film(terminal, "2", hold=600)
        for moves in (["up"] * 3 + ["left"] * 6, ["up"] * 2 + ["left"] * 2):
            film(terminal, *moves, hold=90)
            terminal.press("enter")
            terminal.settle(0.5)
            terminal.until("Your move")
            film(terminal, "", hold=800)
        terminal.press("escape")
        film(terminal, "3", hold=600)
        for number in range(1, 7):
            terminal.press("t", "t", "t")
            terminal.until("Hint 3")
            film(terminal, "", hold=500)
            terminal.press("enter")
            terminal.until(lambda text, n=number: re.search(rf" {n}\. \S+ +\d+,", text))
            film(terminal, "", hold=500)
    first, *rest = (frame.quantize(255, dither=Image.Dither.NONE) for frame, _ in frames)
    holds = [hold for _, hold in frames]
    first.save(FOLDER / "parlour.gif", save_all=True, append_images=rest, duration=holds, loop=0)


def in_a_fresh_home(scene, *arguments):
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(XDG_DATA_HOME=home, XDG_CONFIG_HOME=home)
        scene(*arguments)


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    in_a_fresh_home(lambda: subprocess.run([PARLOUR, "doctor"], check=True))
    for each in SIZES:
        in_a_fresh_home(games, each)
        in_a_fresh_home(hosted, each)
    for scene in (stats, animation):
        in_a_fresh_home(scene)
