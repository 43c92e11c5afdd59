"""Proves each edition's optimal strategy from nothing, and writes it as that edition's book."""

import json

from core.games.mastermind.engine.planning import plan
from core.games.mastermind.engine.state import UNLIMITED
from core.games.mastermind.reasoning.book import BOOKS
from core.games.mastermind.rules import EDITIONS
from core.workers.thinking import Control


def main() -> None:
    for edition, path in BOOKS.items():
        strategy = plan(EDITIONS[edition], (), Control(), proof_work=UNLIMITED)
        if not strategy["proved"]:
            raise SystemExit(f"{edition} is too large to prove, so its book was not written.")
        path.write_text(json.dumps(strategy, separators=(",", ":")) + "\n", newline="\n")
        print(f"{edition}: {strategy['total']:,} guesses, {strategy['worst']} at worst, proved.")


if __name__ == "__main__":
    main()
