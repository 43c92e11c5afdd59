import pytest

from core.catalog import GAMES
from core.games.omok.rules import Omok
from core.model.match import Match
from core.model.record import Record
from core.storage.store import HOME, Slot, Store
from core.table.table import Table


@pytest.fixture
async def new_table():
    store, tables = Store(GAMES), []

    def new_table(size=15):
        record = Record(Match.start(Omok(size)), ("Black", "White"))
        tables.append(Table(record, store, Slot({HOME: None}), by_agreement=True))
        return tables[-1]

    yield new_table
    for table in tables:
        await table.close()
    store.close()
