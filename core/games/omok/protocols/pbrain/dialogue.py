"""The engine's end of the Gomocup protocol: a line comes in, and at most one reply goes out.

YXSHOWINFO switches on Yixin Board's dialect.
"""

import re
from collections.abc import Awaitable, Callable
from functools import reduce
from importlib.metadata import version
from itertools import chain, zip_longest

from core.games.omok.geometry import distance, is_on_board
from core.games.omok.opening_rules import Choice
from core.games.omok.protocols import yixin
from core.games.omok.protocols.gomocup import OPPONENT, OWN, RULE_CODES, read_points, write_point
from core.games.omok.protocols.pbrain.timed_search import TimedSearch
from core.games.omok.rules import SIZES, Board, Move, Omok
from core.model.game import Refusal
from core.model.grid import Point
from core.model.text import quoted
from core.system import usable_cores

_RULES = {code: rule for rule, code in RULE_CODES.items()}
_SWAP2_STONES = (0, 3, 5)
_MOST_STONES = SIZES[-1] ** 2
LARGEST_HASH = 17
"""The engine's largest table fits in 2 to this power kB."""


class ManagerBoard:
    """The board as a manager describes it: our stones and the opponent's, in any order."""

    def __init__(self, size: int) -> None:
        self.size = size
        self._owners: dict[Point, int] = {}
        self.in_swap2 = False
        """While colors are being traded, only the order of the stones says whose they are."""

    def put(self, point: Point, owner: int) -> None:
        if not is_on_board(point, self.size):
            raise Refusal(f"{write_point(point)} is off the board")
        if point in self._owners:
            raise Refusal(f"{write_point(point)} is already taken")
        self._owners[point] = owner

    def take_back(self, point: Point) -> None:
        if self._owners.pop(point, None) is None:
            raise Refusal(f"there is no stone on {write_point(point)}")

    def forbidden(self, rule: str) -> list[Point]:
        """Black's forbidden points, if Black is to move. The first stone is taken to be Black's."""
        first = next(iter(self._owners.values()), OWN)
        black = [at for at, owner in self._owners.items() if owner == first]
        white = [at for at, owner in self._owners.items() if owner != first]
        if len(black) != len(white):
            return []
        placed = tuple(chain(*zip(black, white, strict=True)))
        return list(Board(Omok(self.size, rule), placed).forbidden)

    def board(self, rule: str) -> Board:
        """A position with us to move."""
        if self.in_swap2:
            self.in_swap2 = False
            latest_first = enumerate(reversed(self._owners))
            self._owners.update({point: (OPPONENT, OWN)[n % 2] for n, point in latest_first})
        if len(self._owners) == self.size**2:
            raise Refusal("there is no move to make: the board is full")
        rules = Omok(self.size, rule)
        own, other = (
            [at for at, whose in self._owners.items() if whose == owner]
            for owner in (OWN, OPPONENT)
        )
        black, white = (own, other) if len(own) >= len(other) else (other, own)
        # Colors alternate in a Board. A set-up position is evened out with stones far from play.
        for _ in range(len(black) - len(white) - (black is other)):
            white.append(_remotest(rules, black, white))
        placed = tuple(filter(None, chain.from_iterable(zip_longest(black, white))))
        board = Board(rules, placed)
        if board.outcome:
            raise Refusal(f"there is no move to make: {board.outcome.detail}")
        return board


def _remotest(rules: Omok, *colors: list[Point]) -> Point:
    taken = set(chain(*colors))
    if len(taken) == rules.size**2 or len(colors[0]) - len(colors[1]) > rules.size:
        raise Refusal("one side has too many more stones than the other")

    return max(rules.points(), key=lambda point: min(distance(point, at) for at in taken))


class Dialogue:
    def __init__(self, search: TimedSearch) -> None:
        self._search = search
        self._stones: ManagerBoard | None = None
        self._listing: tuple[str, list[str]] | None = None
        """A command that ends in DONE, and its lines so far."""
        self.is_yixin = False
        self._listings: dict[str, Callable[[list[str]], Awaitable[str | None]]] = {
            "BOARD": self._board,
            "SWAP2BOARD": self._swap2,
        }
        self._commands: dict[str, Callable[[str], Awaitable[str | None]]] = {
            "START": self._start,
            "RECTSTART": self._rectstart,
            "RESTART": self._restart,
            "BEGIN": self._begin,
            "TURN": self._turn,
            "TAKEBACK": self._takeback,
            "INFO": self._info,
            "ABOUT": self._about,
            "YXSHOWINFO": self._show_info,
        }

    @property
    def is_listing(self) -> bool:
        return self._listing is not None

    async def answer(self, line: str) -> str | None:
        word, _, rest = " ".join(line.replace("\ufeff", "").split()).partition(" ")
        word = word.upper()
        try:
            if not word:
                return None
            if self._listing:
                return await self._listed(line, *self._listing)
            if word in self._listings:
                self._listing = word, []
                return None
            if word not in self._commands:
                return f"UNKNOWN there is no command {quoted(word)}"
            return await self._commands[word](rest)
        except Refusal as refusal:
            return f"ERROR {refusal}"

    @property
    def _game(self) -> ManagerBoard:
        if self._stones is None:
            raise Refusal("send START first")
        return self._stones

    @property
    def _rule(self) -> str:
        code = self._search.settings.rule
        if self.is_yixin and code == yixin.RENJU_CODE:
            return "renju"
        if code not in _RULES:
            known = ", ".join(f"{number} ({rule})" for number, rule in _RULES.items())
            raise Refusal(f"rule {code} is not supported, only {known}")
        return _RULES[code]

    async def _start(self, size: str) -> str:
        self._stones = None
        if self.is_yixin and " " in size:
            return await self._rectstart(size.replace(" ", ",", 1))
        if _integer(size) not in SIZES:
            raise Refusal(f"the size must be from {SIZES[0]} to {SIZES[-1]}, not {quoted(size)}")
        self._stones = ManagerBoard(int(size))
        if not self.is_yixin:  # Yixin Board sends the time left, and then START, before each move.
            self._search.reset_clock()
        await self._search.get_ready()
        return "OK"

    async def _rectstart(self, sides: str) -> str:
        width, _, height = sides.replace(" ", "").partition(",")
        if width != height:
            self._stones = None
            raise Refusal("the board must be square, as in RECTSTART 20,20")
        return await self._start(width)

    async def _restart(self, _: str) -> str:
        return await self._start(str(self._game.size))

    async def _begin(self, _: str, lines: int = 0) -> str:
        point, *_more = await self._search.moves(self._game.board(self._rule), lines)
        assert isinstance(point, Point)
        self._game.put(point, OWN)
        return write_point(point)

    async def _turn(self, text: str) -> str:
        self._game.put(_point(text), OPPONENT)
        return await self._begin("")

    async def _takeback(self, text: str) -> str:
        self._game.take_back(_point(text))
        return "OK"

    async def _info(self, text: str) -> None:
        key, _, value = text.lower().partition(" ")
        settings = self._search.settings
        is_known = key in vars(settings) and (self.is_yixin or key != "hash_size")
        if is_known and (number := _integer(value)) is not None:
            if key == "time_left" and number < 0:
                number = 1  # Time has run out, but 0 could mean that there is no clock.
            setattr(settings, key, number if key == "rule" else max(0, number))
            if key == "max_memory":
                await self._search.respect_memory()

    async def _about(self, _: str) -> str:
        return f'name="Parlour", version="{own_version()}"'

    async def _listed(self, line: str, command: str, lines: list[str]) -> str | None:
        if line.strip().upper() != "DONE":
            if len(lines) <= _MOST_STONES:  # One more than fits is enough to be refused.
                lines.append(line)
            return None
        self._listing = None
        return await self._listings[command](lines)

    async def _board(self, lines: list[str]) -> str:
        await self._set_up(lines)
        return await self._begin("")

    async def _set_up(self, lines: list[str]) -> None:
        self._rule  # noqa: B018 (An unsupported rule is refused first: it would explain odd stones.)
        stones = ManagerBoard(self._game.size)
        for line in lines:
            at, _, field = line.rpartition(",")
            if (owner := _integer(field)) not in (OWN, OPPONENT) or not read_points(at):
                raise Refusal(f"{quoted(line)} is not x,y,1 or x,y,2")
            stones.put(_point(at), owner)
        self._stones = stones

    async def _swap2(self, lines: list[str]) -> str:
        if len(lines) not in _SWAP2_STONES:
            raise Refusal(f"SWAP2BOARD takes 0, 3 or 5 stones, not {len(lines)}")
        stones, given = ManagerBoard(self._game.size), tuple(map(_point, lines))
        stones.in_swap2 = True
        for point in given:
            stones.put(point, OPPONENT)
        moves: list[Move] = [*given[:3], Choice.TWO_MORE, *given[3:]] if given[3:] else [*given]
        board = reduce(Board.play, moves, Omok(stones.size, self._rule, swap2=True).start(0))
        points = [move for move in await self._search.moves(board) if isinstance(move, Point)]
        for point in points:
            stones.put(point, OWN)
        self._stones = stones
        return " ".join(map(write_point, points)) or "SWAP"

    # Yixin Board's dialect.

    async def _show_info(self, _: str) -> str:
        self.is_yixin = True
        # There is no database to show, but the question comes after every move.
        self._listings |= {"YXBOARD": self._set_up, "YXQUERYDATABASEALL": _no_reply}
        self._commands |= {
            "YXNBEST": self._best,
            "YXSHOWFORBID": self._forbidden,
            "YXHASHCLEAR": self._clear_table,
            "YXSTOP": _no_reply,  # The search heard of it as it arrived.
        }
        limits = f"MAX_THREAD_NUM {usable_cores()}", f"MAX_HASH_SIZE {LARGEST_HASH}"
        return "\n".join(f"MESSAGE INFO {limit}" for limit in limits)

    async def _best(self, text: str) -> str:
        if (count := _integer(text) or 0) < 1:
            raise Refusal(f"YXNBEST takes a number from 1 up, not {quoted(text)}")
        return await self._begin("", min(count, _MOST_STONES))

    async def _forbidden(self, _: str) -> str:
        return yixin.write_forbidden(self._game.forbidden(self._rule))

    async def _clear_table(self, _: str) -> None:
        self._search.must_clear_table = True


async def _no_reply(_: object) -> None:
    pass


def own_version() -> str:
    return version("parlour")


def _integer(text: str) -> int | None:
    return int(text) if re.fullmatch(r"\s*[+-]?[0-9]{1,20}\s*", text, re.ASCII) else None


def _point(text: str) -> Point:
    if len(points := read_points(text)) != 1:
        raise Refusal(f"{quoted(text)} is not a point x,y")
    return points[0]
