"""A drill on a branch of the analysis board's tree, which stays out of sight."""

import asyncio
import datetime
from contextlib import suppress
from functools import partial
from random import Random

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content

from core.model.game import Refusal
from core.model.grid import Point, read_pair
from core.model.remark import say, spaced
from core.model.text import counted
from core.storage.database import StoreTrouble
from core.study.drill import Drill, Misses, answered, misses_topic
from core.study.study import Study
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.marks import Mark, Tone
from tui.screens.analysis.parts import AnalysisParts
from tui.screens.board import BoardScreen
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, key_link, lines, styled


class DrillScreen(BoardScreen):
    BINDINGS = [
        bind("new", "next", "next line", help="Another line"),
        bind("hint", "show", "show", help="Show the book's move, which counts as a miss"),
        Binding("tab", "swap", "other side", tooltip="Play the other side"),
    ]

    def __init__(self, study: Study, parts: AnalysisParts) -> None:
        if not study.node.children:
            raise Refusal("No moves follow this position. Step back to where a branch starts.")
        rules = study.match.rules
        super().__init__(rules.name, self.session.ui(rules.name).board(study.position))
        self.name_it("Analyze", self.game.title(), "Drill")
        self.detail(*rules.describe())
        self._parts, self._topic = parts, misses_topic(rules)
        self.drill = Drill(study, study.position.turn, parts.recommended, Random())
        self._misses: Misses = {}
        self._is_shown, self._remark = False, Content()
        self._right = self._asked = 0

    def facts(self) -> ComposeResult:
        yield Paragraph(id="state")
        yield Paragraph(id="verdict")
        yield Paragraph(id="score")
        yield self.board.readout

    @on(events.Mount)
    async def _recall_misses(self) -> None:
        store, owner = self.session.store, self.session.owner
        with suppress(StoreTrouble):  # The analysis board already says what is wrong with it.
            misses = await store.soon(lambda: store.read_note(owner, self._topic) or {})
            # Finding each miss in the book is slow the first time.
            await asyncio.to_thread(self.drill.due, misses, datetime.date.today())
            self._misses = misses
        self.action_next()

    def redraw(self) -> None:
        drill, view, answers = self.drill, self.view, self.drill.answers
        view.show(drill.study.position)
        view.steerable = self.board.readout.display = bool(answers)
        if isinstance(view, GridView):
            pairs = map(read_pair, answers if self._is_shown else ())
            view.marks = tuple(Mark(Point(*pair), tone=Tone.GOOD) for pair in pairs if pair)
        if answers:
            side = self._parts.side_name(drill.study.position, drill.seat)
            again = "You missed this one before." if drill.is_review else ""
            state = lines(styled(f"Your move, as {side}", "bold"), again)
        else:
            key = self.session.keymap.shown("new")
            state = lines(styled("The end of the line", "bold"), key_link(key, "next line", "next"))
        due = len(drill.due(self._misses, datetime.date.today()))
        score = f"{self._right} of {self._asked} right" if self._asked else ""
        self.query_one("#state", Paragraph).show(state)
        self.query_one("#verdict", Paragraph).show(self._remark or " ")
        self.query_one("#score", Paragraph).show(
            lines(score, f"{counted(due, 'position')} to repeat" if due else "")
        )
        super().redraw()

    def key_labels(self) -> dict[str, str]:
        return {"settings": ""} | ({} if self.drill.answers else {"hint": ""})

    async def submit(self, *moves: str) -> None:
        if moves[1:]:
            raise Refusal("Play one move at a time.")
        place = self.drill.place
        if self.drill.answers and (in_book := self.drill.play(moves[0])):
            await self._count(place, is_right=True)
            mirrored = say("The book has its mirror image, {}.", self._parts.name_of(in_book))
            words = spaced("Right.", "" if in_book == moves[0] else mirrored)
            self._is_shown, self._remark = False, self.board.worded(words, "bold $success")
            self.redraw()
        else:
            await self.action_show("Not that one. ")

    async def action_show(self, fault: str = "") -> None:
        if answers := self.drill.answers:
            await self._count(self.drill.place, is_right=False)
            words = say("{}The book plays {}.", fault, self._parts.name_of(next(iter(answers))))
            self._is_shown, self._remark = True, self.board.worded(words, "$error")
        self.redraw()

    async def _count(self, place: str, *, is_right: bool) -> None:
        """Only the first try at a position counts."""
        if self._is_shown:
            return
        self._right, self._asked = self._right + is_right, self._asked + 1
        if is_right and place not in self._misses:
            return
        change = partial(answered, place=place, is_right=is_right, today=datetime.date.today())
        self._misses, store = change(self._misses), self.session.store
        with suppress(StoreTrouble):
            await store.soon(store.update_note, self.session.owner, self._topic, change)

    def action_next(self) -> None:
        self.drill.begin(self.drill.due(self._misses, datetime.date.today()))
        self._is_shown, self._remark = False, Content()
        self.redraw()

    def action_swap(self) -> None:
        self.drill.seat = 1 - self.drill.seat
        self.action_next()
