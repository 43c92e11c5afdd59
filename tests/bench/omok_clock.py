"""Pacing a match clock against spending it evenly, by SPRT. Nodes stand in for time."""

import math
from collections import Counter
from random import Random

from core.bots.arena.ratings import Sprt
from core.games.omok import clock
from core.games.omok.engine.searcher import Searcher
from core.games.omok.engine.weights import shipped
from core.games.omok.training.selfplay import fair_opening, play_game

NODES_A_GAME, LEAST_NODES, MOST_PAIRS = 80_000, 50, 600


class Even(Searcher):
    def forget(self, entries):
        super().forget(entries)
        self.left = NODES_A_GAME

    def deepen(self, _):
        found = self.spend()
        self.left = max(0, self.left - self.nodes)
        return found

    def spend(self):
        # The better of the even paces that were tried.
        return Searcher.deepen(self, self.left // 18 + LEAST_NODES)


class Paced(Even):
    def spend(self):
        share, choices = self.left // clock._MOVES_AHEAD, []

        def go_on(found):
            choices.append((found.cell, found.score))
            return self.nodes < share * clock.patience(choices)

        return Searcher.deepen(self, share * clock._MOST_SHARES + LEAST_NODES, go_on=go_on)


def main():
    opener, paced, even = (kind(15, "freestyle", shipped()) for kind in (Searcher, Paced, Even))
    sprt, samples, rng = Sprt(0, 50), Counter(), Random(0)
    while samples.total() < MOST_PAIRS and not sprt.verdict(samples):
        opening = fair_opening(opener, rng)
        first, second = play_game(paced, even, opening, 0), play_game(even, paced, opening, 0)
        samples[(first.black_score + 1 - second.black_score) / 2] += 1
    pairs = samples.total()
    mean = sum(score * count for score, count in samples.items()) / pairs
    spread = math.sqrt(sum((score - mean) ** 2 * count for score, count in samples.items())) / pairs
    print(f"Pacing scores {mean:.0%} ± {1.96 * spread:.0%} in {2 * pairs} games;", end=" ")
    print(f"SPRT between 0 (H0) and 50 Elo (H1): {sprt.verdict(samples) or 'undecided'}.")


if __name__ == "__main__":
    main()
