"""The commands that print something and leave. They need no terminal."""

import json
import time
from itertools import starmap

import msgspec

from core.catalog import GAMES
from core.club.log import LogEntry
from core.club.standings import ClubStore, Ranked
from core.club.visitor import Visitor
from core.model.game import Refusal
from core.model.text import counted
from core.storage.documents import RecordJson
from core.storage.store import StoredGame


def top(store: ClubStore, game: str, *, as_json: bool) -> list[str]:
    boards = {name: store.leaderboard(name) for name in ([game] if game else GAMES)}
    if as_json:
        return [json.dumps({name: list(map(_to_json, each)) for name, each in boards.items()})]
    lines = []
    for name, board in boards.items():
        people, bots = ([each for each in board if each.is_bot is kind] for kind in (False, True))
        if not board:
            lines.append(f"{name.title()}: no rated games yet")
        if people:
            lines += [name.title(), *starmap(_row, enumerate(people, 1))]
        if bots:
            lines += [f"{name.title()}: bots", *starmap(_row, enumerate(bots, 1))]
    return lines


def _row(rank: int, ranked: Ranked) -> str:
    rating, games = ranked.standing.rating, counted(ranked.standing.games, "game")
    return f"{rank:4}. {rating!s:6}{games:>10}  {ranked.name} {ranked.tag}"


def _to_json(ranked: Ranked) -> dict[str, object]:
    return {
        "name": ranked.name,
        "rating": round(ranked.standing.rating.value),
        "games": ranked.standing.games,
        "tag": ranked.tag,
        "bot": ranked.is_bot,
        "provisional": ranked.standing.rating.is_provisional,
    }


def log(entries: list[LogEntry], *, as_json: bool = False) -> list[str]:
    if as_json:
        return [json.dumps(msgspec.to_builtins(entries))]
    lines = [f"{when(each.time)}  {each.name} {each.tag} {each.act}" for each in entries]
    return lines or ["Nothing has been logged."]


def when(seconds: float) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(seconds))


def games(store: ClubStore, visitor: Visitor) -> list[str]:
    """Oldest first, as `export` prints them."""
    if visitor.is_guest:
        raise Refusal("Without an SSH key, no games are kept for you.")
    entries = store.entries(visitor.owner, kind=None)
    return [json.dumps(_without_secret(entry)) for entry in reversed(entries)]


def _without_secret(entry: StoredGame) -> RecordJson:
    """Until a game is over, its breaker may see neither the code nor the seed that it came from."""
    is_secret = entry.summary.setup and entry.result == "unfinished" and entry.seat != 1
    hidden = ("setup", "seed") if is_secret else ()
    return {key: value for key, value in entry.data.items() if key not in hidden}
