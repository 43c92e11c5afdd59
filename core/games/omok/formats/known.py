"""Omok's formats, as the shared code takes them."""

from collections.abc import Callable, Iterator
from functools import partial

from core.files.format import Format, Parsed
from core.games.omok.formats import pos, psq, sgf
from core.games.omok.formats.transcript import Transcript
from core.games.omok.rules import SIZES, Omok
from core.model.game import BadRecord, require_range
from core.model.record import Record, player_name


def formats(size: int | None) -> list[Format]:
    """`size` is for pos, which gives none."""
    size = Omok.size if size is None else size
    require_range("The size", size, SIZES)
    return [
        _format("SGF", sgf.SIGN, sgf.read, sgf.write),
        _format("psq", psq.SIGN, psq.read, psq.write),
        _format("pos", pos.SIGN, partial(pos.read, size=size), pos.write),
    ]


def _format(
    name: str,
    sign: str,
    read: Callable[[str], Iterator[Transcript | BadRecord]],
    write: Callable[[Transcript], str],
) -> Format:
    return Format(
        name,
        sign,
        lambda text: map(_replayed, read(text)),
        lambda record: write(Transcript.of(record.match, record.players, record.started)),
    )


def _replayed(game: Transcript | BadRecord) -> Parsed:
    if isinstance(game, BadRecord):
        return Parsed(game)
    warnings: list[str] = []
    try:
        match = game.to_match(warnings.append)
    except BadRecord as fault:
        return Parsed(fault)
    names = zip(map(player_name, game.players), Omok.seats, strict=True)
    black, white = (name or seat for name, seat in names)
    return Parsed(Record(match, (black, white), started=game.date), tuple(warnings))
