"""Proof trees for a file of problems, each checked by brute force.

python -m tests.bench.omok_proofs [FILE.tsv RULE [MOST_MOVES]]

The file has a column `moves`. Trees of over MOST_MOVES, by default 3,000, are only counted.
"""

import csv
import sys
import time
from collections import Counter
from functools import reduce
from pathlib import Path
from statistics import median

from core.games.omok.loader import ENGINE
from core.games.omok.proofs.jobs import whole_proof
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.match import Match
from core.workers.thinking import Control, Limit
from tests.core.games.omok.proof_checker import check_proof

if __name__ == "__main__":
    problems, rule = ["8,8 1,1 8,9 1,15 9,9 15,1"], "renju"
    if sys.argv[1:]:
        with Path(sys.argv[1]).open(encoding="utf-8") as file:
            problems = [row["moves"] for row in csv.DictReader(file, delimiter="\t")]
        rule = sys.argv[2]
    most = int(sys.argv[3]) if sys.argv[3:] else 3000
    ENGINE.load()
    counts, sizes, seconds = Counter(), [], []
    for moves in map(str.split, problems):
        match = reduce(Match.replay, moves, Match.start(Omok(rule=rule)))
        began = time.process_time()
        try:
            tree = whole_proof(match.position, Limit(nodes=3_000_000), Control())
        except Refusal as refusal:
            counts[str(refusal)] += 1
            continue
        seconds.append(time.process_time() - began)
        sizes.append(tree.size)
        if sizes[-1] <= most:
            line = (node.move for node in tree.main_line())
            check_proof(15, rule, moves, tree, reduce(Match.replay, line, match).outcome.winner)
        counts["checked" if sizes[-1] <= most else "too large to check"] += 1
    print(dict(counts))
    print(f"median {median(sizes):,.0f} moves in {median(seconds):.2f} s; most {max(sizes):,}")
