"""Writes a game in any format that `core.files.reading` reads."""

import json
from enum import StrEnum

from core.games.omok.formats import pos, psq, sgf
from core.games.omok.formats.transcript import Transcript
from core.model.record import Record


class Format(StrEnum):
    JSON = "json"
    SGF = "sgf"
    PSQ = "psq"
    POS = "pos"


_OMOK_WRITERS = {Format.SGF: sgf.write, Format.PSQ: psq.write, Format.POS: pos.write}


def written(record: Record, form: Format) -> str:
    """Whole lines, so that games can follow each other; or raise BadRecord."""
    if form is Format.JSON:
        return json.dumps(record.to_json()) + "\n"
    return _OMOK_WRITERS[form](Transcript.of(record.match, record.players, record.started)) + "\n"
