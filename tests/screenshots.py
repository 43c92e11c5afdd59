"""Fills screenshots/ with photographs of real terminals: `make screenshots`.

Pictures are taken in kitty, and text boards in xterm and kitty. Name scenes to take only those.
"""

import json
import os
import select
import subprocess
import sys
import tempfile
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from PIL import Image

from core.catalog import GAMES
from core.storage.store import HOME, Store
from tests.support.hosting import Server, take_turns, wait_for
from tests.support.terminal import PARLOUR, parlour
from tests.support.window import Window
from tui.settings.preferences import PREFERENCES, Preferences

FOLDER = Path(__file__).parent.parent / "screenshots"
LARGE, SMALL, FILM = (120, 40), (80, 24), (110, 36)
OMOK = "8,8 9,7 7,8 9,8 9,6 8,7 7,7 6,6 6,8 7,6 10,9 8,6 10,8 6,5 5,4 6,4 6,3 5,6"
ENDING = "4,6 7,5 5,3 8,3 7,4 8,5 8,4 5,5 4,5 9,5"
MASTERMIND = ("mastermind", "--secret", "gvro", "--seed", 1)
CHOMP = ("chomp", "--first", "You", "--second", "Guest")
AGAINST_EMBER = ("omok", "--white", "computer:6")
GO_BOARD = ("omok", "--black", "You", "--white", "Guest")
KITTY_PICTURE = b"a=p,"


@contextmanager
def playing(kind, size, *words):
    with Window(kind, size) as window, parlour(*words, size=size, emulator=window) as terminal:
        terminal.until(lambda text: "Parlour" in text and "compiling" not in text)
        if kind == "kitty" and "text" not in words:
            terminal.until(lambda _: KITTY_PICTURE in terminal.output)
        yield terminal


def photograph(terminal, quiet=2):
    terminal.settle(quiet)
    return terminal.emulator.photograph()


def save(terminal, name):
    size = f"{terminal.screen.columns}x{terminal.screen.lines}"
    photograph(terminal).save(FOLDER / f"{name}-{size}.png", optimize=True)
    print(name, size, file=sys.stderr)


def play_line(terminal, moves):
    terminal.press("/", moves, "enter")
    terminal.until(f" {moves.split()[-1]} ")
    terminal.settle(1)


def guess(terminal, codes):
    for number, code in enumerate(codes.split(), 2):
        terminal.press(code, "enter")
        terminal.until(f"Guess {number}")


def boards(kind, size, suffix="", *flags):
    with playing(kind, size, *MASTERMIND, *flags) as terminal:
        guess(terminal, "rroy bgiv oygg vorb irvo")
        terminal.press("gv")
        save(terminal, f"mastermind{suffix}")
    chomp = "chomp", "--second", "computer:4", "--rows", 6, "--cols", 9
    with playing(kind, size, *chomp, *flags) as terminal:
        play_line(terminal, "5,6 3,8 6,3 2,9")
        terminal.press(*["left"] * 4, "down")
        save(terminal, f"chomp{suffix}")
    with playing(kind, size, *AGAINST_EMBER, *flags) as terminal:
        play_line(terminal, OMOK)
        terminal.press("up")
        save(terminal, f"omok{suffix}")


def climb():
    """Make the player someone who is part of the way up each ladder."""
    beaten = {"mastermind": 4, "chomp": 3, "omok": 5}
    with closing(Store(GAMES)) as store:
        store.write_note(HOME, PREFERENCES, Preferences(beaten=beaten, last_game="omok"))


def home():
    climb()
    with playing("kitty", SMALL) as terminal:
        save(terminal, "home")
    with playing("kitty", LARGE) as terminal:
        terminal.press("#")
        terminal.until("› Ladder")
        save(terminal, "ladder")


def pictures():
    boards("kitty", LARGE)


def text():
    boards("xterm", LARGE, "-text")


def small_text():
    boards("kitty", SMALL, "-text", "--graphics", "text")
    review(SMALL, "review-text", "--graphics", "text")


def review(size, name, *flags):
    with playing("kitty", size, *AGAINST_EMBER, *flags) as terminal:
        play_line(terminal, OMOK)
        terminal.press("x")
        terminal.until("(y/n)")
        terminal.press("y")
        terminal.until("Accuracy", seconds=600)
        terminal.press("a")
        terminal.until(lambda text: "› Review" in text and "Decided by" in text)
        save(terminal, name)


def study():
    review(LARGE, "review")
    with playing("kitty", LARGE, "analyze", "omok") as terminal:
        play_line(terminal, OMOK[: OMOK.index(" 6,8")])
        terminal.until(lambda text: "depth 1" in text and "depth 1 " not in text, seconds=600)
        terminal.emulator.photograph().save(FOLDER / "analysis-120x40.png", optimize=True)


def hosted():
    with (
        tempfile.TemporaryDirectory() as folder,
        Window("kitty", LARGE) as window,
        Server(folder) as server,
    ):
        names = (f"Visitor{number}" for number in range(1, 9))
        for command, moves in (
            ("omok --room elm --clock 10+5", OMOK),
            ("chomp --room tea", "7,11 5,15 9,4"),
            ("mastermind --room attic", ""),
        ):
            opener = server.visit(next(names), command)
            opener.until("Waiting")
            take_turns(opener, server.visit(next(names), command), moves.split())
        server.visit(next(names), "omok --room porch --rule renju --clock 5+3").until("Waiting")
        lobby = server.visit(next(names), "lobby", size=LARGE, emulator=window)
        lobby.until("Room porch")
        lobby.press("down")
        lobby.until(lambda text: "Room elm" in text and KITTY_PICTURE in lobby.output)
        lobby.settle(0.5)
        window.photograph().save(FOLDER / "lobby-120x40.png", optimize=True)


def projector():
    with (
        tempfile.TemporaryDirectory() as folder,
        Window("xterm", LARGE) as window,
        Server(folder) as server,
        ExitStack() as bots,
    ):

        def ask(command):
            words = [*server.ssh("Host", "-T"), f"tournament {command}"]
            return subprocess.check_output(words, stdin=subprocess.DEVNULL, text=True)

        quiet = dict.fromkeys(("stdout", "stderr"), subprocess.DEVNULL)
        ask("new final omok --for bots --rounds 4 --clock 3+2")
        for number in range(1, 13):
            player = f"computer:{2 + number % 3}"
            words = ["connect", player, "--tournament", "final", "--", *server.ssh(f"Team{number}")]
            bot = bots.enter_context(subprocess.Popen([PARLOUR, *words], **quiet))
            bots.callback(bot.terminate)
        wait_for(lambda: len(json.loads(ask("show final --json"))["standings"]) == 12, 300)
        screen = server.visit("Host", "watch final", size=LARGE, emulator=window)
        ask("start final")
        screen.until("round 2 of", seconds=600)
        screen.until(lambda text: text.count("●") > 90, seconds=600)
        window.photograph().save(FOLDER / "tournament-120x40.png", optimize=True)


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
        sample = Image.new("RGB", (shots[0].width, 4 * shots[0].height))
        for part in range(4):
            sample.paste(shots[(len(shots) - 1) * part // 3], (0, part * shots[0].height))
        palette = sample.quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=4)
        self.frames[first:] = [
            shot.quantize(palette=palette, dither=Image.Dither.NONE) for shot in shots
        ]

    def press(self, *keys, hold=150):
        for key in keys:
            self.terminal.press(key)
            self.frames.append(photograph(self.terminal, 1))
            self.holds.append(hold)

    def ending(self, *keys):
        """Recorded as it runs, and then shown to the terminal a frame at a time."""
        self.terminal.press(*keys)
        pty, frames = self.terminal.master, []
        while len(frames) < 20 and select.select([pty], [], [], 2)[0]:
            frames.append(b"")
            while select.select([pty], [], [], 0.02)[0]:
                frames[-1] += os.read(pty, 1 << 16)
        for frame in frames:
            self.terminal.take(frame)
            self.frames.append(self.terminal.emulator.photograph())
            self.holds.append(70)
        self.terminal.until(lambda text: "Reviewing" not in text, seconds=600)
        self.press("", hold=1800)


def animation():
    film = Film()
    climb()
    with film.scene("kitty"):
        film.press("", hold=1600)
        film.press("#", hold=1600)
    with film.scene("kitty", *GO_BOARD) as terminal:
        play_line(terminal, f"{OMOK} {ENDING}")  # A rehearsal, so that no frame waits to be drawn.
        terminal.until("Accuracy", seconds=600)
        terminal.press("n")
        terminal.until(lambda text: "Accuracy" not in text)
        play_line(terminal, f"{OMOK} 4,6 7,5 5,3 8,3 7,4 8,5")
        film.press("", hold=500)
        for steps in (["left"], ["right", *["up"] * 3], ["up"]):
            film.press(*steps, hold=130)
            film.press("enter", hold=500)
        film.press(*["down"] * 5, hold=110)
        film.ending("enter")
    with film.scene("kitty", *MASTERMIND) as terminal:
        guess(terminal, "rroy bgiv oygg vorb")
        film.press(*"irvo")
        film.press("enter", hold=700)
        film.press(*"gvro")
        film.ending("enter")
    with film.scene("kitty", *CHOMP, "--rows", 5, "--cols", 8):
        for steps in (["up", "left", "left"], ["up", "up", "left", "left", "left"]):
            film.press(*steps)
            film.press("enter", hold=600)
        for bite in ("1,4", "3,1", "1,3", "2,1", "1,2"):
            film.press(f"{bite}\r", hold=380)
        film.ending("enter")
    with film.scene("xterm", *GO_BOARD) as terminal:
        play_line(terminal, OMOK)
        film.press("", "up", hold=500)
        film.press("enter", hold=1400)
    first, *rest = film.frames
    first.save(
        FOLDER / "parlour.gif", save_all=True, append_images=rest, duration=film.holds, loop=0
    )


SCENES = {
    scene.__name__: scene
    for scene in (home, pictures, text, small_text, study, hosted, projector, animation)
}


def in_a_fresh_home(scene):
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(XDG_DATA_HOME=folder, XDG_CONFIG_HOME=folder)
        scene()


if __name__ == "__main__":
    FOLDER.mkdir(exist_ok=True)
    in_a_fresh_home(lambda: subprocess.run([PARLOUR, "doctor"], check=True))
    for name in sys.argv[1:] or SCENES:
        in_a_fresh_home(SCENES[name])
