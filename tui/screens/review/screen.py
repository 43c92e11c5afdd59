"""Sums a game up, and steps through it with the coach's verdict on each move."""

from dataclasses import replace

from textual import work
from textual.app import ComposeResult
from textual.content import Content

from core.coaching.advice import Verdict
from core.coaching.review import MOST_KEY_MOVES, Review
from core.learning.lessons import Lesson
from core.model.game import Refusal
from core.model.players import Computer, Person, Player
from core.model.record import Record
from core.workers.pool import EngineFailure
from tui.drawing.boards.marks import Tone, ringed
from tui.drawing.shapes import STAR
from tui.screens.board import BoardScreen
from tui.screens.review import follow_up
from tui.screens.review.judging import judge
from tui.screens.review.lines import marked, show_line
from tui.screens.review.panel import ReviewPanel
from tui.settings.preferences import missed_a_dare
from tui.widgets.bindings import bind
from tui.widgets.lists import MoveList
from tui.widgets.painted import Painted
from tui.widgets.text import Paragraph, Spread, key_link, lines, styled
from tui.words import announce
from tui.words.review import name_of

_REPLAY_SECONDS = 0.8
_FAR = 10_000
_TALL = 36


class ReviewScreen(BoardScreen):
    CSS_PATH = "screen.tcss"
    BINDINGS = [
        bind("left", "step(-1)", "step", help="The move before", shown="←→"),
        bind("right", "step(1)", help="The next move"),
        bind("up", "slip(-1)", "slips", help="The slip before", shown="↑↓"),
        bind("down", "slip(1)", help="The next slip"),
        bind("first", f"step(-{_FAR})", help="The first move"),
        bind("last", f"step({_FAR})", help="The last move"),
        bind("top", "step(-10)", help="Ten moves back"),
        bind("bottom", "step(10)", help="Ten moves on"),
        bind("hint", "find", "retry", help="Retry the deciding move, and each slip"),
        bind("climb", "other_line", help="Show the better line, or the one that was played"),
        bind("aids", "lesson", help="Take the lesson for this move"),
        bind("review", "analyze", "analyze", help="Open the analysis board at this move"),
        bind("retry", label="try from here"),
        bind("play", "replay", "replay", help="Replay the game, or pause"),
    ]

    def __init__(self, record: Record, seat: int | None, begun: Review | None = None) -> None:
        """`seat` is the one that the viewer played, if they played just one."""
        match = record.match
        super().__init__(match.rules.name, self.session.ui(match.rules.name).board(match.position))
        self.name_it(self.game.title(), "Review")
        self._record, self._seat = record, seat
        self.review = begun or Review(match, fell_short=missed_a_dare(record))
        self.panel = ReviewPanel(
            self.review, announce.names_at_table(record.seated_players), self.board, seat
        )
        self._replaying = False
        self.view.steerable = False

    def facts(self) -> ComposeResult:
        yield Paragraph(id="heading")
        yield Spread(id="slips")
        yield (words := Paragraph(id="verdict"))
        words.auto_links = False  # So that the links to key moves keep their grades' colors.

    def aside(self) -> ComposeResult:
        if self.review.moves:
            yield Painted(self.panel.graph, id="graph")
        if self.view.lists_moves:
            yield MoveList()

    def on_mount(self) -> None:
        self._replay = self.set_interval(_REPLAY_SECONDS, self._replay_a_move, pause=True)
        self._judge_all()
        self.call_after_refresh(self.parlour.prepare_analysis)

    def on_resize(self) -> None:
        self.call_after_refresh(self._fit_the_words)

    def _fit_the_words(self) -> None:
        if self.is_running:  # The refresh may be that of the screen that has replaced this one.
            self.redraw()

    @work()
    async def _judge_all(self) -> None:
        engines = self.session.engines
        try:
            async for _ in judge(self.session, self._record, self.review):
                self.panel.compiling = self.review.unjudged > 0 and not await engines.is_ready(
                    self.game
                )
                self.redraw()
        except (EngineFailure, Refusal) as failure:
            self.explain(failure)

    def redraw(self) -> None:
        review, panel, view = self.review, self.panel, self.view
        shown = panel.on_the_board
        view.show(review.match.positions[-1 if shown is None else shown + 1])
        if shown is not None and (verdict := review.verdicts.get(shown)):
            self._annotate(shown, verdict)
        left = review.unjudged
        self.detail(*([f"{left} to judge"] if left else review.match.rules.describe()))
        super().redraw()
        self.query_one("#heading", Paragraph).show(styled(self._heading(), "$text-muted"))
        players = self.query_one("#slips", Spread)
        panel.width = players.size.width
        players.show(panel.players(self.session.look))
        if panel.current is None:
            words = panel.summary(self._comments_with_room(), self._offers())
        else:
            words = panel.move(self._offers())
        self.query_one("#verdict", Paragraph).show(words)
        for graph in self.query("#graph").results(Painted):
            graph.redraw()
        for move_list in self.query(MoveList):
            move_list.show_moves(*panel.listed_moves(), gaps=True)

    def _annotate(self, index: int, verdict: Verdict) -> None:
        """The summary has no line, and no better move: they are the answers to its retry."""
        view, panel, before = self.view, self.panel, self.review.match.positions[index]
        if panel.shows_better:
            show_line(view, before, panel.line, Tone.GOOD)
            return
        rings = ringed(verdict.comment.marks, Tone.BAD if verdict.is_slip else Tone.NOTE)
        if line := panel.line:
            show_line(view, before, line, Tone.BAD)
            others = (*rings, *marked(verdict.best, STAR, Tone.GOOD))
            view.marks += tuple(mark for mark in others if str(mark.point) not in line)
        else:
            view.marks = rings
            view.advice = (verdict.best,) if panel.verdict and verdict.is_slip else ()

    def _heading(self) -> str:
        if self.panel.current is None:
            return "Accuracy"
        return "" if self.has_class("-stacked") else "Slips"

    def _comments_with_room(self) -> int:
        if self.has_class("-stacked"):
            return 1 if len(self.review.key_moves()) == 1 else 0
        return MOST_KEY_MOVES if self.app.size.height >= _TALL else 1

    def _offers(self) -> Content:
        """What can be done about the move on the board, each with its key."""
        review, panel, labels = self.review, self.panel, {}
        if panel.current is None and follow_up.can_retry(review, self._seat):
            first = review.retries(self._seat)[0]
            labels["hint", "find"] = f"retry {name_of(review, first.at)}"
        if panel.better_line:
            which = "the move played" if panel.shows_better else "the better line"
            labels["climb", "other_line"] = f"show {which}"
        if lesson := self._lesson:
            named = f"lesson: {lesson.title}"
            fits = len(f"e {named}") <= panel.width
            labels["aids", "lesson"] = named if fits else "take the lesson"
        shown = self.session.keymap.shown
        return lines(*(key_link(shown(key), text, does) for (key, does), text in labels.items()))

    @property
    def _lesson(self) -> Lesson | None:
        """For the slip on screen, or in the summary for the deciding move."""
        verdict, current = self.panel.verdict, self.panel.current
        if current is None or (verdict and verdict.is_slip):
            return follow_up.lesson_of(self.review, current)
        return None

    def key_labels(self) -> dict[str, str]:
        labels = {} if follow_up.can_retry(self.review, self._seat) else {"hint": ""}
        return labels | ({"play": "pause"} if self._replaying else {})

    @property
    def _here(self) -> int:
        """The summary comes just before the first move."""
        return self.review.moves.start - 1 if self.panel.current is None else self.panel.current

    def action_go_to(self, index: int, replaying: bool = False) -> None:
        moves = self.review.moves
        self.panel.current = min(index, moves[-1]) if moves and index >= moves[0] else None
        self.panel.shows_better = False
        self._replaying = replaying and self._here + 1 < moves.stop
        if self._replaying:
            self._replay.reset()
        else:
            self._replay.pause()
        self.redraw()

    def action_step(self, moves: int) -> None:
        """Only a single step goes back to the summary."""
        index = self._here + moves
        self.action_go_to(index if moves == -1 else max(index, self.review.moves.start))

    def action_slip(self, direction: int) -> None:
        """With no slip or key move left that way, it is one step."""
        here, stops = self._here, (*self.review.slips(), *self.review.key_moves())
        ahead = (index for index in stops if (index - here) * direction > 0)
        self.action_go_to(min(ahead, key=lambda index: abs(index - here), default=here + direction))

    def action_replay(self) -> None:
        moves = self.review.moves
        start = self._here if self._here in moves[:-1] else moves.start
        self.action_go_to(start, replaying=not self._replaying)

    def _replay_a_move(self) -> None:
        if self._replaying:
            self.action_go_to(self._here + 1, replaying=True)

    def action_other_line(self) -> None:
        if not self.panel.better_line:
            raise Refusal("There is no better line to show here.")
        self.panel.shows_better = not self.panel.shows_better
        self.redraw()

    async def action_find(self) -> None:
        if self.review.unjudged:
            raise Refusal("The coach is still going through the game.")
        if not follow_up.can_retry(self.review, self._seat):
            raise Refusal("No move decided this game, and there is no slip to put right.")
        self.action_go_to(self._here)
        await self.parlour.open(follow_up.retry_screen(self.review, self._seat, self.panel.names))

    async def action_lesson(self) -> None:
        if (lesson := self._lesson or follow_up.lesson_of(self.review)) is None:
            raise Refusal("No lesson goes with this move.")
        self.action_go_to(self._here)
        await self.parlour.open(follow_up.lesson_screen(self.review, lesson))

    async def action_analyze(self) -> None:
        index = self.panel.on_the_board
        shown = len(self.review.match.moves) if index is None else index + 1
        self.action_go_to(self._here)
        await self.parlour.open(self.parlour.analysis(self._record, at=shown))

    async def action_retry(self) -> None:
        """A new game from just before the move on screen, which Esc comes back from."""
        start = self.review.match.rewound(self.panel.on_the_board or self.review.moves.start)
        mine = start.position.turn if self._seat is None else self._seat
        other = self._record.seated_players[1 - mine]
        players: list[Player] = [other if isinstance(other, Computer) else Computer()] * 2
        players[mine] = Person(self.session.preferences.name)
        record = Record.begin(start.rules, (players[0], players[1]))
        if start.setup_length and mine == 0 and start.position.seen_by(0) == start.position:
            raise Refusal("The secret was never entered, so the computer can't take it over.")
        self.action_go_to(self._here)
        place = await self.parlour.sit_down(replace(record, match=start, assisted=True), None)
        await self.parlour.open(self.parlour.table(place))
