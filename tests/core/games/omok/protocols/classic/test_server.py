"""The server against bare sockets that know only the protocol's bytes."""

import asyncio
from contextlib import AsyncExitStack
from random import Random

import pytest

from core.games.omok.protocols.classic.server import Server
from core.model.game import Refusal
from core.table.place import Place
from core.table.snapshot import Presence


class Bare:
    def __init__(self, reader, writer):
        self.reader, self.writer, self.send = reader, writer, writer.write

    async def line(self):
        return await self.reader.readline()

    async def until(self, prefix):
        while not (line := await self.line()).startswith(prefix):
            assert line, f"closed before {prefix}"
        return line

    async def move(self, data):
        await self.until(b"ENTER ")
        self.send(data)


class Host:
    def __init__(self, stack, new_table):
        self.stack, self.new_table = stack, new_table

    async def open(self, size=15, seconds=None):
        self.table = self.new_table(size)
        self.server = Server(self.table, seconds)
        await self.stack.enter_async_context(self.server.listening("127.0.0.1", 0))
        self.done = asyncio.create_task(self._run())
        self.stack.callback(self.done.cancel)

    async def _run(self):
        await self.server.until_full()
        await self.server.play()
        await self.server.until_clients_leave()

    async def join(self):
        client = Bare(*await asyncio.open_connection("127.0.0.1", self.server.port))
        self.stack.callback(client.writer.close)
        return client

    async def pair(self, **options):
        await self.open(**options)
        black, white = await self.join(), await self.join()
        assert [await black.line(), await white.line()] == [b"WELCOME BLACK\n", b"WELCOME WHITE\n"]
        return black, white


@pytest.fixture
async def host(new_table):
    async with AsyncExitStack() as stack:
        yield Host(stack, new_table)


async def test_a_game_to_the_byte(host):
    clients = await host.pair()
    for number, move in enumerate(b"2,1 9,9 2,2 9,8 2,3 9,7 2,5 1,1 2,6 1,3 2,4".split()):
        mover, other = clients[number % 2], clients[1 - number % 2]
        assert (await mover.line()).startswith(b"ENTER ")
        assert (await other.line()).startswith(b"MESSAGE ")
        mover.send(move + (b"\n", b"\r\n")[number % 2])
        accepted = b"VALID_MOVE %s,%s\n" % ((b"BLACK", b"WHITE")[number % 2], move)
        assert [await client.line() for client in clients] == [accepted] * 2
    assert [await client.reader.read() for client in clients] == [b"WIN BLACK \n"] * 2
    assert host.table.match.outcome.reason == "five"


@pytest.mark.parametrize(
    "bad",
    [b"", b"8,8", b"0,1", b"16,1", b"1,2,3", b"\xff\xfe\0", b"\x1b[2J", b"9" * 4096],
    ids=lambda line: repr(line[:8]),
)
async def test_a_bad_line_is_refused_and_asked_again(host, bad):
    black, white = await host.pair()
    await black.move(b"8,8\n")
    await white.move(bad + b"\r\n")
    why = await white.line()
    assert why.startswith(b"MESSAGE ")
    assert why.decode().strip().isprintable()
    assert (await white.line()).startswith(b"ENTER ")
    white.send(b"1,1\n")
    assert await white.line() == b"VALID_MOVE WHITE,1,1\n"


async def test_split_and_joined_lines(host):
    black, white = await host.pair()
    await black.until(b"ENTER ")
    for byte in b"12,3\r\n":
        black.send(bytes([byte]))
        await asyncio.sleep(0.002)
    await white.move(b"oops\n4,4\n5,5\n")
    assert b"not your turn" in await white.until(b"MESSAGE It")
    await black.move(b"6,6\n")
    await white.move(b"7,7\n")
    await black.until(b"ENTER ")
    assert host.table.match.moves == ("12,3", "4,4", "6,6", "7,7")


async def test_the_twentieth_refusal_in_a_row_forfeits(host):
    black, white = await host.pair()
    await black.move(b"2,3\n")
    await white.move(b"2,3\n" * 19 + b"1,1\n")
    await white.until(b"VALID_MOVE WHITE")
    await black.move(b"1,2\n")
    await white.move(b"2,3\n" * 20)
    rest = await white.reader.read()
    assert (rest.count(b"ENTER "), rest.endswith(b"\nWIN BLACK \n")) == (19, True)


@pytest.mark.parametrize(
    ("fault", "seat", "reason"),
    [
        (lambda client: client.send(b"1" * 4097), 0, "illegal"),
        (lambda client: client.send(b"1" * 10**6), 1, "illegal"),
        (lambda client: client.send(b"1,1\n" * 10**4), 1, "illegal"),
        (lambda client: client.writer.close(), 0, "disconnect"),
        (lambda client: client.writer.transport.abort(), 1, "disconnect"),
    ],
)
async def test_a_fault_by_either_side_is_a_win_for_the_other(host, fault, seat, reason):
    clients = await host.pair()
    fault(clients[seat])
    for client in clients:
        if not client.writer.is_closing():
            assert await client.until(b"WIN") == (b"WIN WHITE \n", b"WIN BLACK \n")[seat]
            client.writer.close()
    await host.done
    assert host.table.match.outcome.reason == reason


async def test_silence_forfeits_even_in_the_middle_of_a_line(host):
    black, white = await host.pair(seconds=0.05)
    black.send(b"8,")
    assert await white.until(b"WIN") == b"WIN WHITE \n"
    assert host.table.match.outcome.reason == "timeout"


async def test_a_third_client_is_turned_away(host):
    black, white = await host.pair()
    assert (
        await (await host.join()).reader.read() == b"MESSAGE This game already has two players.\n"
    )
    await black.move(b"1,1\n")
    assert await white.until(b"VALID") == b"VALID_MOVE BLACK,1,1\n"


async def test_a_client_that_leaves_before_the_game_frees_its_seat(host):
    await host.open()
    watcher = Place(host.table)
    early = await host.join()
    await watcher.until(lambda seen: seen.presence[0] is Presence.HERE)
    early.writer.close()
    await watcher.until(lambda seen: seen.presence[0] is Presence.VACANT)
    black, _ = await host.join(), await host.join()
    assert await black.line() == b"WELCOME BLACK\n"


async def test_after_a_draw_the_clients_hang_up_first(host):
    clients = await host.pair(size=7)
    points = [(row, col) for row in range(1, 8) for col in range(1, 8)]
    colors = [[p for p in points if (p[0] + (p[1] - 1) // 2) % 2 != odd] for odd in (0, 1)]
    for number in range(49):
        await clients[number % 2].move(b"%d,%d\n" % colors[number % 2].pop())
    for client in clients:
        await client.until(b"MESSAGE The board is full")
        assert await client.line() == b"DRAW\n"
    await asyncio.wait([host.done], timeout=1.2)
    assert not (host.done.done() or clients[0].reader.at_eof())
    for client in clients:
        client.writer.close()
    await host.done


async def test_a_port_in_use_is_named(host):
    await host.open()
    with pytest.raises(Refusal, match=f"{host.server.port}: address already in use"):
        async with Server(host.table, None).listening("127.0.0.1", host.server.port):
            pass


@pytest.mark.parametrize("seed", range(10))
async def test_random_bytes_end_in_one_verdict_for_both(host, seed):
    rng, clients = Random(seed), await host.pair(size=7)
    pieces = [b"1", b"3", b"7", b",", b"\n", b"\r", b" ", b"\xff", b"-", b"2,2\n", b"a4\n"]
    while not host.table.match.outcome:
        rng.choice(clients).send(
            b"".join(rng.choices(pieces, k=4)) + rng.randbytes(rng.randrange(2))
        )
        await asyncio.sleep(0)
    heard = [(await client.reader.read()).decode().split("\n")[:-1] for client in clients]
    assert heard[0][-1] == heard[1][-1] in ("WIN BLACK ", "WIN WHITE ")
    assert {line.split()[0] for line in heard[0] + heard[1]} <= {
        "ENTER",
        "MESSAGE",
        "VALID_MOVE",
        "WIN",
    }
