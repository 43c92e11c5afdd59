"""What a game adds to the analysis board. The defaults suit any game of two sides."""

from collections.abc import Awaitable, Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, ClassVar, Generic

from textual.app import ComposeResult
from textual.content import Content
from textual.message import Message
from textual.widget import Widget

from core.catalog import GAMES
from core.files.format import Format, Warn
from core.model.match import Match
from core.model.record import Record
from core.model.remark import Notated, Words, spaced
from core.model.tree import Node
from core.study.assessment import Assessment
from core.study.study import Study, Transposition
from tui.drawing.boards.marks import Tone
from tui.drawing.boards.view import BoardView, Shown
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.prompt import Prompt
from tui.screens.board import BoardScreen
from tui.session import Session
from tui.widgets.text import Paragraph, styled

if TYPE_CHECKING:
    from core.study.search import SearchHit

StartFrom = Callable[[Record], Awaitable[None]]


class Tools(Paragraph):
    """A game's longer work on the board, and what it has found. It is mounted when first used."""

    class Changed(Message):
        pass

    @property
    def has_the_engine(self) -> bool:
        """Whether the engine's lines must make way."""
        raise NotImplementedError

    @property
    def has_holes(self) -> bool:
        raise NotImplementedError

    def use(self, tool: str) -> None:
        """Starts or stops "values", "proof" or "check"."""
        raise NotImplementedError

    def go_to_hole(self, step: int) -> None:
        raise NotImplementedError

    def follow(self) -> None:
        """Called whenever the screen is drawn again, or is left."""
        raise NotImplementedError

    def marks(self) -> list[tuple[str, str, Tone]]:
        """They hide any others on their points."""
        raise NotImplementedError


class AnalysisParts(Generic[Shown]):
    EXTRAS: ClassVar[tuple[str, ...]] = ()
    """Those of the screen's optional actions that the game has."""

    def __init__(self, session: Session, seats: Sequence[str]) -> None:
        self.session, self._seats = session, seats

    # Words.

    def name_of(self, move: str) -> Words:
        return spaced(Notated(move))

    def side_name(self, position: Shown, seat: int) -> str:
        return self._seats[seat]

    def whose_turn(self, position: Shown) -> str:
        return f"{self.side_name(position, position.turn)} to move"

    def summary(self, found: Assessment) -> Content:
        return styled(found.headline, "$secondary")

    def doubt(self, position: Shown) -> str:
        """A warning for a finished game whose moves contradict each other. Otherwise empty."""
        return ""

    # The game's own widgets on the panel.

    def above_engine(self) -> ComposeResult:
        return ()

    def around_tree(self, *tree: Widget) -> ComposeResult:
        return tree

    def show_position(self, view: BoardView[Shown]) -> None:
        """Called after each step, edit or change of the settings."""

    def show_assessment(self, found: Assessment) -> None:
        """Called whenever the engine has more to say."""

    def turn_like(self, view: BoardView[Shown], model: BoardView[Shown]) -> None:
        """So that no piece moves when another screen takes the position over."""

    # Finding other places in the tree. These two block.

    def search(self, study: Study, text: str) -> "SearchHit | None":
        from core.study.search import in_comments, next_hit  # The first frame needs no NumPy.

        return next_hit(study, in_comments(text))

    def transpositions(self, study: Study) -> list[Transposition]:
        return []

    # Getting positions in and out.

    def prepared(self, record: Record) -> Record:
        """The record as the board should open it."""
        return record

    def read_moves(self, view: BoardView[Shown], text: str) -> list[str]:
        return view.read_line(text)

    def position_text(self, view: BoardView[Shown], match: Match) -> str:
        """The position as text that can be pasted back."""
        return " ".join(map(view.label, match.moves[match.setup_length :]))

    def suffix(self, study: Study) -> str:
        """Of the file that the board offers to write."""
        return "json"

    def formats(self, position: Shown) -> Sequence[Format]:
        return GAMES.formats()

    def playable_seats(self, position: Shown) -> Sequence[int]:
        """Those that a person can take to play on against the computer, the usual one first."""
        return position.turn, 1 - position.turn

    # A game fills these in if it lists their actions in EXTRAS.

    def pass_move(self, position: Shown) -> str:
        """For `pass_turn` and `threat`. Raises a Refusal if there can be no pass just now."""
        raise NotImplementedError

    def turn_to_match(self, view: BoardView[Shown], symmetry: int) -> None:
        """For `transpose`: the next position will be this one, under a transposition's symmetry."""
        raise NotImplementedError

    def turn(self, view: BoardView[Shown], *, mirrors: bool) -> None:
        """A quarter turn clockwise, or else left for right."""
        raise NotImplementedError

    def set_up(self, position: Shown, match: Match, done: StartFrom) -> BoardScreen[Any]:
        raise NotImplementedError

    def link(self, match: Match, warn: Warn) -> str:
        raise NotImplementedError

    def ask_for_filter(self, prompt: Prompt) -> None:
        """For `filter`: which of the library's games count."""
        raise NotImplementedError

    async def games(self, position: Shown) -> list[Record]:
        """The library's games that had this position."""
        raise NotImplementedError

    def tools(self, page: BoardScreen, editor: Editor) -> Tools:
        raise NotImplementedError

    def recommended(self, position: Shown, node: Node) -> Mapping[str, int]:
        """For `drill`: the right moves, each with the index of its child."""
        raise NotImplementedError
