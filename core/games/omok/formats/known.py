"""Omok's formats, as the shared code takes them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import ParamSpec

from core.files.format import Assumed, BinaryFormat, Format, Parsed, TextFormat, Warn, Writer
from core.games.omok.formats import numbered, pos, psq, rec, renlib_files, sgf
from core.games.omok.formats.transcript import Transcript, record_of
from core.games.omok.rules import Omok
from core.model.game import BadRecord

Content = ParamSpec("Content")


def formats(assumed: Assumed) -> list[Format]:
    size = Omok(Omok.size if assumed.size is None else assumed.size, assumed.rule or Omok.rule).size

    def reader(
        read: Callable[Content, Iterator[Transcript | BadRecord]],
    ) -> Callable[Content, Iterator[Parsed]]:
        def replayed(*content: Content.args, **named: Content.kwargs) -> Iterator[Parsed]:
            return (_replayed(game, assumed.rule) for game in read(*content, **named))

        return replayed

    # Of two whose signs start at the same place, the earlier is taken.
    return [
        TextFormat("SGF", sgf.SIGN, reader(sgf.read), _writer(sgf.write), sgf.labelled),
        TextFormat("psq", psq.SIGN, reader(psq.read), _writer(psq.write)),
        TextFormat("rec", rec.SIGN, reader(rec.read)),
        TextFormat("pos", pos.SIGN, reader(partial(pos.read, size=size)), _writer(pos.write)),
        TextFormat("numbered", numbered.SIGN, reader(partial(numbered.read, size=size))),
        BinaryFormat("lib", renlib_files.is_library, reader(_read_lib), lib_writer()),
        BinaryFormat("pos", renlib_files.is_position, reader(renlib_files.read_position)),
    ]


def lib_writer(encoding: str | None = None) -> Writer:
    def write(game: Transcript, warn: Warn) -> bytes:
        from core.games.omok.formats import renlib

        return renlib.write(game, warn, encoding)

    return _writer(write)


def _read_lib(data: bytes, encoding: str | None) -> Iterator[Transcript | BadRecord]:
    from core.games.omok.formats import renlib  # It imports NumPy, which other formats don't need.

    return renlib.read(data, encoding)


def _writer(write: Callable[[Transcript, Warn], bytes]) -> Writer:
    return lambda record, warn: write(Transcript.of(record, warn), warn)


def _replayed(game: Transcript | BadRecord, rule: str | None) -> Parsed:
    if isinstance(game, BadRecord):
        return Parsed(game)
    warnings = list(game.warnings)
    try:
        return Parsed(record_of(game, rule, warnings.append), tuple(warnings), game.has_times)
    except BadRecord as fault:
        return Parsed(fault, game.warnings)
