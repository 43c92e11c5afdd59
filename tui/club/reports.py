"""The commands that print something and leave. They need no terminal."""

import json

from core.catalog import GAMES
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
        lines.append(name.title() if board else f"{name.title()}: no rated games yet")
        for rank, (_, who, standing) in enumerate(board, 1):
            lines.append(
                f"{rank:4}. {standing.rating!s:6}{counted(standing.games, 'game'):>10}  {who}"
            )
    return lines


def _to_json(ranked: Ranked) -> dict[str, object]:
    standing = ranked.standing
    return {"name": ranked.name, "rating": round(standing.rating.value), "games": standing.games}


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
