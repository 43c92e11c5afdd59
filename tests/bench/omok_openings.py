"""Level 8 against itself under an opening rule: how the seats score, and how the openings vary.

With --games-file, each game is added to that file as it ends, and a later run carries on from it.
"""

import argparse
import json
import math
import statistics
from pathlib import Path

from core.catalog import GAMES
from core.games.omok.geometry import symmetries
from core.games.omok.opening_rules import OPENING_RULES
from core.games.omok.renju_openings import opening_name
from core.games.omok.rules import Omok
from core.games.omok.shapes import Stone
from core.model.match import Match
from core.model.record import Record
from core.workers.thinking import Control, Limit
from tests.core.games.omok.engine.positions import engine


def play(rules, seed, opening_nodes, nodes):
    match = Match.start(rules, seed)
    while not match.outcome:
        limit = Limit(nodes=opening_nodes if match.position.stage else nodes)
        match = match.play(engine.think(match.position, limit, seed, Control()).move)
    return match


def games(options):
    rules, path = Omok(opening=options.opening), options.games_file
    lines = path.read_text().splitlines() if path and path.exists() else []
    matches = [Record.from_json(json.loads(line), GAMES).match for line in lines]
    if any(match.rules != rules for match in matches):
        raise SystemExit(f"{path} holds games under other rules.")
    for seed in range(len(matches), options.games):
        matches.append(play(rules, seed, options.opening_nodes, options.nodes))
        if path:
            with path.open("a") as file:
                print(json.dumps(Record(matches[-1], rules.seats).to_json()), file=file)
    return matches


def score(matches, seat_in):
    """With its 95% interval. A draw counts as a half."""
    points = [
        0.5 if match.outcome.winner is None else match.outcome.winner == seat_in(match.position)
        for match in matches
    ]
    margin = 1.96 * statistics.stdev(points) / math.sqrt(len(points))
    return f"{statistics.mean(points):.1%} ± {margin:.1%}"


def first_stones(board, count):
    """The same for a position and its mirror images."""
    images = zip(*(symmetries(at, board.rules.size) for at in board.placed[:count]), strict=True)
    return min((*sorted(stones[::2]), *sorted(stones[1::2])) for stones in images)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--opening", choices=OPENING_RULES, default="taraguchi-10")
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--opening-nodes", type=int, default=400_000)
    parser.add_argument("--nodes", type=int, default=10_000, help="For each later move.")
    parser.add_argument("--games-file", type=Path)
    matches = games(parser.parse_args())
    boards = [match.position for match in matches]
    print(f"In {len(matches)} games the first seat scores {score(matches, lambda _: 0)}", end=" ")
    print("(target 40% to 60%),")
    print(f"and whoever ends with Black {score(matches, lambda end: end.seat_of(Stone.BLACK))}.")
    print(f"Drawn: {sum(match.outcome.winner is None for match in matches)}.")
    print(f"Named openings: {len(set(map(opening_name, boards)) - {''})} of 26.")
    print(f"Different after five stones: {len({first_stones(board, 5) for board in boards})}.")
    print(f"With fifth moves offered: {sum('offer' in ''.join(m.moves) for m in matches)}.")
