"""Omok's formats, as the shared code takes them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ParamSpec

from core.files.format import (
    Assumed,
    BinaryFormat,
    Format,
    Parsed,
    PictureFormat,
    Replay,
    TextFormat,
    Warn,
    Writer,
)
from core.games.omok.formats import links, numbered, pos, psq, rec, renlib_files, rif, sgf
from core.games.omok.formats.transcript import Transcript, record_of
from core.games.omok.rules import Omok
from core.model.game import BadRecord
from core.model.record import Record

Content = ParamSpec("Content")
Found = Transcript | rif.RifGame | BadRecord


def formats(assumed: Assumed) -> list[Format]:
    size = Omok(Omok.size if assumed.size is None else assumed.size, assumed.rule or Omok.rule).size

    def reader(
        read: Callable[Content, Iterator[Found]],
    ) -> Callable[Content, Iterator[Parsed | Replay]]:
        def replayed(*content: Content.args, **named: Content.kwargs) -> Iterator[Parsed | Replay]:
            return (_put_off(game, assumed.rule) for game in read(*content, **named))

        return replayed

    # Of two whose signs start at the same place, the earlier is taken.
    return [
        TextFormat("SGF", sgf.SIGN, reader(sgf.read), _writer(sgf.write), sgf.labelled),
        TextFormat("psq", psq.SIGN, reader(psq.read), _writer(psq.write)),
        TextFormat("rec", rec.SIGN, reader(rec.read)),
        TextFormat("pos", pos.SIGN, reader(partial(pos.read, size=size)), _writer(pos.write)),
        TextFormat("numbered", numbered.SIGN, reader(partial(numbered.read, size=size))),
        TextFormat("link", links.SIGN, reader(partial(links.read, size=size))),
        BinaryFormat("rif", rif.is_database, reader(rif.read)),
        BinaryFormat("lib", renlib_files.is_library, reader(_read_lib), lib_writer()),
        BinaryFormat("pos", renlib_files.is_position, reader(renlib_files.read_position)),
        PictureFormat("png", _write_diagram),
    ]


def lib_writer(encoding: str | None = None) -> Writer:
    def write(game: Transcript, warn: Warn) -> bytes:
        from core.games.omok.formats import renlib

        return renlib.write(game, warn, encoding)

    return _writer(write)


def write_link(record: Record, warn: Warn) -> bytes:
    """A link and a diagram show only stones, so an opening's choices are no loss to them."""
    return links.write(Transcript.of(record, lambda loss: None), warn)


def _write_diagram(record: Record, warn: Warn) -> bytes:
    from core.games.omok.formats import diagram  # It imports Pillow.

    return diagram.write(Transcript.of(record, lambda loss: None))


def _read_lib(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    from core.games.omok.formats import renlib  # It imports NumPy, which other formats don't need.

    return renlib.read(data, encoding)


def _writer(write: Callable[[Transcript, Warn], bytes]) -> Writer:
    return lambda record, warn: write(Transcript.of(record, warn), warn)


def _put_off(game: Found, rule: str | None) -> Parsed | Replay:
    if isinstance(game, BadRecord):
        return Parsed(game)
    if isinstance(game, rif.RifGame):
        return partial(_replayed_rif, game, rule)
    # A library is one game, and too large to be worth sending to another process.
    return _replayed(game, rule) if game.is_library else partial(_replayed, game, rule)


def _replayed_rif(game: rif.RifGame, rule: str | None) -> Parsed:
    try:
        return _replayed(rif.transcript(game), rule)
    except BadRecord as fault:
        return Parsed(fault)


def _replayed(game: Transcript, rule: str | None) -> Parsed:
    warnings = list(game.warnings)
    try:
        return Parsed(record_of(game, rule, warnings.append), tuple(warnings), game.has_times)
    except BadRecord as fault:
        return Parsed(fault, game.warnings)
