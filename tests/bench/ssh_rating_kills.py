"""Kills the server while rated games end, and checks that each result counts exactly once.

python -m tests.bench.ssh_rating_kills [COUNT]

Two visitors move, resign and rematch through OpenSSH as fast as they can. After each kill, the
ratings must be those that the stored games give when they are rated afresh.
"""

import json
import random
import subprocess
import sys
import tempfile
import threading

from core.club.glicko import Rating
from tests.support.hosting import Server

COUNT = 5
LONGEST_LIFE_SECONDS = 3
NAMES = ("Ada", "Bob")


def play_until_killed(server, room, rng):
    """Returns how many results were shown."""
    windows = []
    for name in NAMES:
        windows.append(server.visit(name, f"chomp --rows 3 --cols 3 --room {room}"))
        windows[-1].until("quit")
    killer = threading.Timer(rng.uniform(0, LONGEST_LIFE_SECONDS), server.process.kill)
    killer.start()

    def all_show(holds, among=windows):
        while killer.is_alive() and not all(holds(window.text) for window in among):
            windows[0].read(0.005)
        return killer.is_alive()

    shown = 0
    while all_show(lambda text: "resign" in text and "resigned" not in text):
        # A game is rated once both have moved. The first to move changes with each rematch.
        first, second = windows[shown % 2], windows[1 - shown % 2]
        for mover, waiting, bite in ((first, second, "3,3"), (second, first, "2,3")):
            if killer.is_alive():
                mover.press(bite, "enter")
                all_show(lambda text: "Your move" in text, [waiting])
                all_show(lambda text: "Your move" not in text, [mover])
        if not killer.is_alive():
            break
        rng.choice(windows).press("x", "y")
        if all_show(lambda text: "resigned" in text):
            shown += 1
            windows[0].press("n")
            if all_show(lambda text: "a rematch" in text):
                windows[1].press("n")
    server.process.wait()
    server.dismiss()
    return shown


def rated_afresh(games):
    ratings = dict.fromkeys(NAMES, Rating())
    for game in games:
        names, before = game["players"], dict(ratings)
        for seat, name in enumerate(names):
            score = float(game["winner"] == seat)
            ratings[name] = before[name].after([(before[names[1 - seat]], score)])
    return {name: rating.value for name, rating in ratings.items()}


def main(count):
    rng, ended = random.Random(1), []
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(folder, limits={"tables": count + 1}) as server,
    ):
        for kill in range(1, count + 1):
            at_least = len(ended) + play_until_killed(server, f"game{kill}", rng)
            server.start()
            ended = [game for game in server.games() if game["reason"]]
            assert len(ended) >= at_least, f"Kill {kill} lost a result that was shown."
            asked = [*server.ssh(NAMES[0], "-T"), "top chomp --json"]
            top = json.loads(subprocess.check_output(asked, stdin=subprocess.DEVNULL))["chomp"]
            assert len(top) == (len(NAMES) if ended else 0)
            for row in top:
                assert row["games"] == len(ended), f"Kill {kill} miscounted a result."
                assert abs(row["rating"] - rated_afresh(ended)[row["name"]]) < 1
    print(f"{count} kills of the server: each of {len(ended)} results was rated exactly once")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else COUNT)
