"""The analysis board: the tree's screen, with the engine beside it."""

from collections.abc import Iterator, Sequence

from textual import on
from textual.app import ComposeResult
from textual.containers import VerticalScroll
from textual.content import Content

from core.model.game import Refusal
from core.model.grid import Point, read_pair
from core.model.match import Match
from core.model.record import Record
from core.storage.store import Slot
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.marks import Mark, Tone
from tui.screens.analysis.engine_lines import EngineLines, letter
from tui.screens.analysis.exchange import ExchangeScreen
from tui.screens.analysis.new import NewAnalysisScreen
from tui.screens.analysis.play_on import PlayOnScreen
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, from_span, lines, styled
from tui.words import announce

_LABEL_LENGTH = 3


class AnalysisScreen(ExchangeScreen):
    """It serves any game as it is. A game's own screen derives from it."""

    CSS_PATH = "analysis.tcss"
    WIDEST_PANEL = 50
    HELP_STARTS_WITH_KEYS = True
    BINDINGS = [
        bind("hint", "follow(0, 1)", "best", help="Play the engine's best move"),
        bind("aids", "engine", "engine", help="Switch the engine off or on, or have it go deeper"),
        bind("retry", "play_on", "play on", help="Play on from here against the computer"),
        bind("new", help="A new board, of any game or size"),
    ]

    def __init__(self, record: Record, slot: Slot | None = None, at: int | None = None) -> None:
        super().__init__(record, slot, at)
        self.name_it("Analyze", self.game.title())
        self.engine = EngineLines(self, self.label, has_lines=self.view.lists_moves)
        self.engine_on = True

    # What a game may do in its own way.

    def examined(self) -> Match:
        """The engine looks at its last position."""
        return self.study.match

    def side_name(self, seat: int) -> str:
        return self.study.match.rules.seats[seat]

    def playable_seats(self) -> Sequence[int]:
        turn = self.study.position.turn
        return turn, 1 - turn

    def whose_turn(self) -> str:
        return f"{self.side_name(self.study.position.turn)} to move"

    def doubt(self) -> str:
        """Why a finished game can't be right."""
        return ""

    def summary(self) -> Content:
        return styled(self.engine.assessment.headline, "$secondary")

    def engine_tone(self) -> Tone:
        return Tone.GOOD

    # The panel.

    def facts(self) -> ComposeResult:
        yield Paragraph(id="state")
        yield Paragraph(id="unsaved")
        yield self.engine
        yield self.board.readout

    def aside(self) -> ComposeResult:
        yield VerticalScroll(Paragraph(id="comment"), id="comments", can_focus=False)
        yield self.variations

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        keys = dict(super().other_keys())
        if isinstance(self.view, GridView):
            keys["click"] = "Play there"
        keys |= {"wheel, right click": "Step through the moves", "paste": "Moves, or a record"}
        return tuple(keys.items())

    def redraw(self) -> None:
        study, over = self.study, self.study.position.outcome is not None
        self.view.steerable = self.board.readout.display = not over
        searching = self.engine_on and not over
        self.engine.examine(self.examined() if searching and self.is_current else None)
        self.engine.display = searching
        self.query_one("#unsaved", Paragraph).show(self.unsaved and f"Not saving: {self.unsaved}")
        self.query_one("#comment", Paragraph).show(lines(study.node.comment, *self._long_labels()))
        self.variations.show_study(study)
        self.show_assessment()
        super().redraw()

    def on_screen_suspend(self) -> None:
        self.engine.examine(None)

    @on(EngineLines.Changed)
    def _follow_the_engine(self) -> None:
        self.show_assessment()
        self.board.redraw()
        self.refresh_bindings()

    def show_assessment(self) -> None:
        depth, rules = self.engine.assessment.depth, self.study.match.rules
        self.detail(self.view.opening_name(), *rules.describe(), f"depth {depth}" if depth else "")
        self.query_one("#state", Paragraph).show(self._state())
        if isinstance(self.view, GridView):
            self.view.marks, self.view.plays_on_one_click = tuple(self.marks()), True

    def _state(self) -> Content:
        position = self.study.position
        if (outcome := position.outcome) is None:
            badge = from_span(self.view.badge(position.turn, self.session.look))
            mover = styled(self.whose_turn(), "bold")
            return lines(Content(" ").join(filter(None, [badge, mover])), self.summary() or " ")
        result = "A draw" if outcome.winner is None else f"{self.side_name(outcome.winner)} wins"
        return lines(
            styled(result, "bold $success"),
            self.board.worded(announce.reason_alone(outcome)),
            styled(self.doubt(), "$error"),
        )

    def marks(self) -> Iterator[Mark]:
        """On one point, a later mark hides an earlier one."""
        node, best = self.study.node, self.engine.assessment.candidates
        marked = [
            *((child.move, "", Tone.NOTE) for child in node.children),
            *((each.move, letter(index), self.engine_tone()) for index, each in enumerate(best)),
            *(
                (point, label if _fits(label) else "", Tone.NOTE)
                for point, label in node.labels.items()
            ),
        ]
        for move, label, tone in marked:
            if pair := read_pair(move):
                yield Mark(Point(*pair), label, tone)

    def _long_labels(self) -> Iterator[str]:
        """Those that the board has no room for, and that the tree doesn't show with a move."""
        node = self.study.node
        in_tree = {child.move for child in node.children} if node.children[1:] else ()
        for point, label in node.labels.items():
            if not (_fits(label) or point in in_tree):
                yield f"{self.label(point)}: {label}"

    def key_labels(self) -> dict[str, str]:
        """The bar has room for only a few keys, so it leaves out those of no use just now."""
        study, in_tree = self.study, self.variations.has_focus
        has_moves = bool(study.tree.children)
        has_fork = any(node.children[1:] for node in study.tree.along(study.line))
        useful = {
            "up": in_tree and has_fork,
            "left": in_tree,
            "type": not (in_tree or has_moves),
            "earlier": has_moves and not in_tree,
            "above": has_fork and not in_tree,
            "threat": bool(study.match.moves) and not in_tree,
            "set_up": not (in_tree or has_fork),
            "hint": self.engine.display and not in_tree,
            "tab": has_moves or in_tree,
            "promote": any(study.route),
            "prune": study.depth > 0,
            "undo": self.can_undo,
            "settings": False,
            "back": False,
        }
        labels = {"aids": "deeper"} if self.engine.can_go_deeper else {}
        labels |= {"tab": "board"} if in_tree else {}
        return labels | {key: "" for key, is_useful in useful.items() if not is_useful}

    # The engine, and playing against it.

    async def action_follow(self, index: int, length: int) -> None:
        if not (best := self.engine.assessment.candidates[index:]):
            raise Refusal("The engine has no move to offer yet.")
        await self.play_line(best[0].line[:length])

    async def play_line(self, line: Sequence[str]) -> None:
        await self.change(self.study.played(line))

    def action_engine(self) -> None:
        if self.engine.can_go_deeper:
            self.engine.go_deeper()
        else:
            self.engine_on = not self.engine_on
        self.redraw()

    async def action_play_on(self) -> None:
        if self.study.position.outcome:
            raise Refusal("This game is over. Step back to play on.")
        sides = {seat: self.side_name(seat) for seat in self.playable_seats()}
        await self.parlour.open(PlayOnScreen(self.study.match, sides))

    async def action_new(self) -> None:
        await self.parlour.open(NewAnalysisScreen(self.study.match.rules))


def _fits(label: str) -> bool:
    return label.isascii() and len(label) <= _LABEL_LENGTH
