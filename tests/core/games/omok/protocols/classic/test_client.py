"""The client against a bare server that knows only the protocol's bytes."""

import asyncio
import socket
from contextlib import AsyncExitStack, suppress
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.games.omok.protocols.classic import wire
from core.games.omok.protocols.classic.client import Client
from core.model.game import Refusal
from core.table.place import Place
from core.table.snapshot import Ask


class Game:
    async def begin(self, stack, table, color):
        arrived = asyncio.Queue()
        server = await asyncio.start_server(lambda *ends: arrived.put_nowait(ends), "127.0.0.1", 0)
        stack.callback(server.close)
        client = await stack.enter_async_context(Client.connected(*server.sockets[0].getsockname()))
        self.reader, self.writer = await arrived.get()
        stack.callback(self.writer.close)
        self.say = self.writer.write
        self.say(b"Hello\r\nWELCOME %s\r\n" % color)
        seat = await client.color()
        self.table, self.me = table, Place(table, [seat])
        self.done = asyncio.create_task(client.play(table, seat))
        stack.callback(self.done.cancel)
        return self

    async def play(self, move):
        seen = await self.me.until(lambda seen: seen.my_turn)
        assert await self.me.play(move, seen.revision)


@pytest.fixture
async def begin(new_table):
    async with AsyncExitStack() as stack:
        yield lambda color=b"BLACK": Game().begin(stack, new_table(), color)


async def test_a_game_as_white_among_lines_that_mean_nothing(begin):
    game = await begin(b"WHITE")
    for col in range(1, 6):
        game.say(b"MESSAGE wait\n\xff\nENTERED\n\nVALID_MOVE BLACK,%d,1\r\n" % (2 * col))
        await game.play(f"1,{col}")
        game.say(b"ENTER your move\n")
        assert await game.reader.readline() == b"1,%d\n" % col
        game.say(b"VALID_MOVE WHITE,1,%d\n" % col)
    game.say(b"WIN WHITE \n")
    await game.done
    assert (game.table.match.outcome.winner, game.table.match.outcome.reason) == (1, "five")
    assert await game.reader.read() == b""


async def test_a_refused_move_is_taken_back_with_the_servers_words(begin):
    game = await begin()
    game.say(b"ENTER move\n")
    await game.play("8,8")
    assert await game.reader.readline() == b"8,8\n"
    game.say(b"Invalid move\nENTER again\n")
    seen = await game.me.until(lambda seen: not seen.moves)
    assert seen.remark == "The server refused 8,8. Invalid move"
    await game.play("2,5")
    assert await game.reader.readline() == b"2,5\n"


async def test_a_server_that_refuses_everything_is_given_up_on(begin):
    game = await begin()
    game.say(b"ENTER move\n")
    for _ in range(20):
        await game.play("8,8")
        await game.reader.readline()
        game.say(b"ENTER again\n")
    with pytest.raises(Refusal, match="20 refusals"):
        await game.done


@pytest.mark.parametrize(("line", "winner"), [(b"WIN WHITE \n", 1), (b"DRAW\n", None)])
async def test_the_server_may_end_the_game_at_any_time(begin, line, winner):
    game = await begin()
    await game.play("8,8")
    game.say(b"MESSAGE Too slow.\n" + line)
    await game.done
    outcome = game.table.match.outcome
    assert (outcome.winner, game.table.match.moves) == (winner, ())
    assert outcome.detail == 'the server says so ("Too slow.")'


async def test_offers_are_declined_and_resigning_hangs_up(begin):
    game = await begin()
    await game.me.offer(Ask.DRAW)
    assert "no takebacks" in (await game.me.until(lambda seen: not seen.offer)).remark
    await game.me.resign()
    await game.done
    assert await game.reader.read() == b""


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"MESSAGE Bye\n", 'closed the connection .* "Bye"'),
        (b"x" * 5000, "more than 4,096 bytes"),
        (b"VALID_MOVE BLACK,19,19\n", "off the board"),
        (b"VALID_MOVE WHITE,1,1\n", "not White's turn"),
    ],
    ids=range(4),
)
async def test_a_broken_server_is_named(begin, data, words):
    game = await begin(b"WHITE")
    game.say(data)
    game.writer.close()
    with pytest.raises(Refusal, match=words):
        await game.done


async def test_a_refused_connection_is_named():
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        with pytest.raises(Refusal, match="connection refused"):
            async with Client.connected(*closed.getsockname()):
                pass


WORDS = ["WELCOME ", "WIN ", "VALID_MOVE ", "ENTER ", "DRAW", "BLACK", "WHITE", ",1", ",٣", " "]


@given(st.lists(st.sampled_from(WORDS) | st.text(max_size=3)).map("".join))
def test_a_line_is_ignored_or_reads_back_the_same(text):
    line = wire.parse(text)
    assert line is None or wire.parse(str(line)) == line


@pytest.mark.parametrize("seed", range(10))
async def test_any_order_of_lines_ends_in_an_outcome_or_a_refusal(begin, seed):
    rng, game = Random(seed), await begin()
    lines = [
        b"ENTER x\n",
        b"WELCOME WHITE\n",
        b"VALID_MOVE BLACK,1,%d\n",
        b"VALID_MOVE WHITE,2,%d\n",
    ]
    for number in range(1, 12):
        game.say(rng.choice(lines).replace(b"%d", b"%d" % number))
        await asyncio.sleep(0)
        with suppress(Refusal):
            await game.me.play(f"1,{number}", game.table.revision)
    game.say(b"WIN BLACK \n")
    try:
        await game.done
    except Refusal as refusal:
        assert "does not fit" in str(refusal)
    else:
        assert game.table.match.outcome.winner == 0
