"""The commands that print something and leave. They need no terminal."""

import json

from core.catalog import GAMES
from core.club.standings import ClubStore, Ranked
from core.club.visitor import Visitor
from core.learning.wishes import Wish
from core.model.game import Refusal
from core.model.text import counted
from tui.plain.learning_json import json_lines
from tui.session import Session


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
    return [json.dumps(_without_secret(entry.data, entry.seat)) for entry in reversed(entries)]


def _without_secret(record: dict[str, object], seat: int | None) -> dict[str, object]:
    """Until the game is over, neither the code nor the seed that it came from is its breaker's."""
    if "setup" not in record or record["reason"] is not None or seat == 1:
        return record
    return {key: value for key, value in record.items() if key not in ("setup", "seed")}


async def learning(session: Session, wish: Wish, visitor: Visitor) -> list[str]:
    """The workers take the puzzles one at a time, and stop if the visitor goes."""
    lines = []
    async for line in json_lines(session, wish):
        if visitor.cut_off:
            break
        lines.append(line)
    return lines
