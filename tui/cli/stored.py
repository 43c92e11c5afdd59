"""The commands that read the stored games."""

import json
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from core.catalog import GAMES
from core.model.game import Refusal
from core.model.players import LEVELS
from core.model.text import counted
from core.progress.ladder import OPPONENTS
from core.progress.stats import Stats
from core.storage.store import HOME, Store
from tui.flags.common import Json

if TYPE_CHECKING:
    from core.learning.practice import PracticeProgress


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
    """Your results, streaks, ratings, puzzles and lessons in each game.

    \b
    Examples:
      parlour stats
      parlour stats --json
    """
    from core.learning import lessons, practice  # The other commands here have no need of these.
    from tui.settings.preferences import PREFERENCES, Preferences

    with open_store() as store:
        by_game = {game: store.totals(HOME, game, spec.stats) for game, spec in GAMES.items()}
        kept = (store.read_note(HOME, PREFERENCES) or Preferences()).beaten
        practiced = {game: store.read_note(HOME, practice.topic_of(game)) for game in GAMES}
        taken = {game: store.read_note(HOME, lessons.topic_of(game)) for game in GAMES}
    shown, told = {}, []
    for game, each in by_game.items():
        beaten = max(each.beaten, kept.get(game, 0))  # A deleted game's opponent stays beaten.
        puzzles = practiced[game] or practice.PracticeProgress()
        shown[game] = _to_json(each) | {"beaten": beaten, "puzzle_rating": puzzles.rating}
        lines = list(_in_words(game, each, beaten))
        if puzzles.tried:
            lines += _practice_in_words(game, puzzles)
        if solved := taken[game]:
            course = lessons.LessonProgress(lessons.read_lessons(GAMES[game].teaching), solved)
            done = sum(map(course.is_done, course.lessons))
            lines.append(f"  lessons: {done} of {len(course.lessons)} done")
        told.append("\n".join(lines))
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


def _practice_in_words(game: str, puzzles: "PracticeProgress") -> Iterator[str]:
    from core.learning.collection import read_themes

    solved = f"{puzzles.solved} of {puzzles.tried} solved"
    yield f"  puzzles: {solved}, puzzle rating {puzzles.rating}, best streak {puzzles.best_streak}"
    for name, theme in read_themes(GAMES[game].teaching).items():
        if name in puzzles.by_theme:
            yield f"    {theme.title}: {puzzles.by_theme[name]}"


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
        yield "  no rating yet: finish a game against the computer with no hint, peek or undo"
    if beaten == LEVELS[-1]:
        yield "  ladder: at the top"
    else:
        yield f"  ladder: next is level {beaten + 1}, {OPPONENTS[beaten + 1]}"
