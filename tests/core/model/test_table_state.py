import json

import pytest

from core.catalog import GAMES
from core.model.game import BadRecord
from core.model.record import Record


def read(table):
    return Record.from_json({"game": "mastermind", "table": table}, GAMES)


def test_a_table_is_written_as_it_was_read():
    table = {
        "seeded": True,
        "room": "tea",
        "rated": True,
        "clock": {"allowance": 300, "increment": 3, "banked": [300, 287.25]},
        "earlier": [None],
        "pencil": ["roG", ""],
        "daily": "2027-01-04",
    }
    assert json.dumps(read(table).to_json()["table"]) == json.dumps(table)
    assert "table" not in read({}).to_json()


@pytest.mark.parametrize(
    ("table", "place"),
    [
        ({"rated": "yes"}, "table.rated"),
        ({"daily": "soon"}, "table.daily"),
        ({"earlier": [3, 4]}, "table.earlier"),
        ({"clock": {"allowance": 60}}, "table.clock"),
        ({"clock": {"allowance": 60, "increment": 0, "banked": [-1, 5]}}, "table.clock.banked"),
    ],
)
def test_a_wrong_value_is_refused_with_its_place(table, place):
    with pytest.raises(BadRecord, match=place):
        read(table)
