"""The commands that read the stored games."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import asdict

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import LEVELS
from core.model.text import counted
from core.progress.ladder import OPPONENTS
from core.progress.stats import Stats
from core.storage.store import HOME, Store
from tui.flags.common import Json


@contextmanager
def open_store() -> Iterator[Store]:
    store = Store(GAMES)
    try:
        if store.database.too_new:
            raise Refusal(f"{store.database.trouble}.")
        yield store
        for warning in filter(None, (store.database.news, store.database.trouble)):
            print(f"parlour: {warning}", file=sys.stderr)
    finally:
        store.close()


def export() -> None:
    """Print every stored game as a line of JSON, oldest first.

    \b
    Example:
      parlour export > games.jsonl
    """
    with open_store() as store:
        for record in store.everything():
            print(json.dumps(record))


def stats(as_json: Json = False) -> None:
    """Your results, streaks and rating in each game.

    \b
    Examples:
      parlour stats
      parlour stats --json
    """
    from core.learning import practice  # The other commands here have no need of these.
    from tui.settings.preferences import PREFERENCES, Preferences

    with open_store() as store:
        by_game = {game: store.totals(HOME, game, spec.stats) for game, spec in GAMES.items()}
        kept = (store.read_note(HOME, PREFERENCES) or Preferences()).beaten
        practiced = {game: store.read_note(HOME, practice.topic_of(game)) for game in GAMES}
    shown, told = {}, []
    for game, each in by_game.items():
        beaten = max(each.beaten, kept.get(game, 0))  # A deleted game's opponent stays beaten.
        puzzle_rating = (practiced[game] or practice.PracticeProgress()).rating
        shown[game] = _to_json(each) | {"beaten": beaten, "puzzle_rating": puzzle_rating}
        told.append("\n".join(_in_words(game, each, beaten)))
    print(json.dumps(shown) if as_json else "\n\n".join(told))


def _to_json(stats: Stats) -> dict[str, object]:
    return {
        "played": stats.played,
        "assisted": stats.assisted,
        **asdict(stats.results),
        "levels": {level: asdict(stats.by_level[level]) for level in sorted(stats.by_level)},
        "streak": stats.streak,
        "best_streak": stats.best_streak,
        "guesses": dict(sorted(stats.guesses.items())),
        "rating": stats.rating,
        "rated_games": stats.rated_games,
        "suggested_level": stats.suggested_level,
    }


def _in_words(game: str, stats: Stats, beaten: int) -> Iterator[str]:
    yield f"{game.title()}: {counted(stats.played, 'game')}, {stats.assisted} assisted"
    if not stats.played:
        return
    tallies = {"in all": stats.results} | {
        f"level {n}": stats.by_level[n] for n in sorted(stats.by_level)
    }
    for label, results in tallies.items():
        yield f"  {label}: {results.wins} won, {results.draws} drawn, {results.losses} lost"
    yield f"  streak {stats.streak}, best {stats.best_streak}"
    for guesses in sorted(stats.guesses):
        yield f"  in {counted(guesses, 'guess', 'guesses')}: {stats.guesses[guesses]}"
    if stats.ratings:
        yield f"  rating {stats.rating}"
    else:
        yield "  no rating yet: finish a game against the computer without hints, aids or undo"
    if beaten == LEVELS[-1]:
        yield "  ladder: at the top"
    else:
        yield f"  ladder: next is level {beaten + 1}, {OPPONENTS[beaten + 1]}"
