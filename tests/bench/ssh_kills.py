"""Kills the server at random moments, and checks that every move that was shown is stored.

python -m tests.bench.ssh_kills [COUNT]

Two visitors play through OpenSSH as fast as they can, and rejoin their game after each kill.
"""

import random
import sys
import tempfile
import threading

from tests.support.hosting import Server

COUNT = 5
LONGEST_LIFE_SECONDS = 0.8
# Stones of one color are never next to each other, so nobody wins. Each move has five characters.
POINTS = [f"{row},{col}" for row in range(10, 21, 2) for col in range(10, 21)]


def moves_shown(window):
    """A move counts as shown once the move list has it whole."""
    listed = window.text.partition("Moves")[2].partition("Chat")[0]
    return max((number for number, move in enumerate(POINTS, 1) if move in listed), default=0)


def play_until_killed(server, room, played, seconds):
    """Returns how many moves either player was shown."""
    windows = []
    for name in ("Ada", "Bob"):
        windows.append(server.visit(name, f"omok --size 20 --room {room}"))
        windows[-1].until(lambda text: "quit" in text and moves_shown(windows[-1]) == played)
    killer = threading.Timer(seconds, server.process.kill)
    killer.start()
    while killer.is_alive():
        mover = windows[played % 2]
        if played < len(POINTS) and moves_shown(mover) == played:
            mover.press(POINTS[played], "enter")
            played += 1
        mover.read(0.005)
    for window in windows:
        window.wait()
    server.process.wait()
    shown = max(map(moves_shown, windows))
    server.dismiss()
    return shown


def main(count):
    rng, games, stored, checked = random.Random(1), 0, [], 0
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, limits={"tables": count}) as server,
    ):
        for kill in range(1, count + 1):
            life = rng.uniform(0, LONGEST_LIFE_SECONDS)
            shown = play_until_killed(server, f"game{games}", len(stored), life)
            checked += shown - len(stored)
            records = server.games()
            stored = records[-1]["moves"]
            assert len(records) == games + 1, f"Kill {kill} forked or lost a game."
            assert stored[:shown] == POINTS[:shown], f"Kill {kill} lost a move that was shown."
            if len(stored) == len(POINTS):
                games, stored = games + 1, []
            server.start()
    print(f"{count} kills of the server: all {checked} moves that were shown are stored")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else COUNT)
