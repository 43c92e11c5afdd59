"""The analysis board. It hands each key to one of its parts, and draws what they hold."""

import asyncio
from collections.abc import Iterator
from functools import partial
from typing import cast

from textual import events, on
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import VerticalScroll
from textual.content import Content

from core.model.game import Refusal
from core.model.grid import Point, read_pair
from core.model.match import MAX_MOVES
from core.model.record import Record
from core.storage.store import Slot
from core.study.assessment import Assessment
from core.study.study import Study
from tui.drawing.boards.grid import GridView
from tui.drawing.boards.marks import Mark, Tone, shortened
from tui.drawing.boards.view import Shown
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.engine_lines import EngineLines
from tui.screens.analysis.exchange import Exchange
from tui.screens.analysis.finder import Finder
from tui.screens.analysis.forms import NewAnalysisScreen, PlayOnScreen
from tui.screens.analysis.parts import AnalysisParts, Tools
from tui.screens.analysis.prompt import Prompt
from tui.screens.analysis.variations import Variations
from tui.screens.board import BoardScreen
from tui.screens.history.file_games import FileGamesScreen
from tui.widgets.bindings import bind
from tui.widgets.text import Paragraph, from_span, lines, styled
from tui.words import announce

_RIGHT_BUTTON = 3
_EXTRAS = (
    "tool",
    "hole",
    "drill",
    "threat",
    "set_up",
    "label",
    "games",
    "pass_turn",
    "transpose",
    "turn",
    "link",
    "filter",
)
_ONLY_AT_HOME = ("open", "games", "filter")
"""A host's files and library are not for its visitors."""


class AnalysisScreen(BoardScreen):
    CSS_PATH = "analysis.tcss"
    WIDEST_PANEL = 50
    TAKES_RECORDS = HELP_STARTS_WITH_KEYS = True
    BINDINGS = [
        bind("earlier", "step(-1)", "step", shown=", ."),
        bind("later", "step(1)"),
        bind("start", f"step(-{MAX_MOVES})"),
        bind("finish", f"step({MAX_MOVES})"),
        bind("above", "switch(-1)", "variation", shown="[ ]"),
        bind("below", "switch(1)"),
        Binding("tab", "swap_focus", "tree", tooltip="Arrows on the tree, or the board", id="tab"),
        bind("promote", label="promote"),
        bind("prune", label="delete"),
        bind("comment", label="comment"),
        bind("undo", label="undo", help="Undo the last change"),
        bind("redo"),
        bind("copy"),
        bind("link"),
        bind("save"),
        bind("open"),
        bind("hint", "follow(0, 1)", "best", help="Play the engine's best move"),
        bind("aids", "engine", "engine", help="Switch the engine off or on, or have it go deeper"),
        bind("retry", "play_on", "play on", help="Play on from here against the computer"),
        bind("new", help="A new board, of any game or size"),
        bind("threat", label="threat"),
        bind("set_up", label="set up"),
        bind("label"),
        bind("find"),
        bind("transpose"),
        bind("rotate", "turn(False)"),
        bind("mirror", "turn(True)"),
        bind("values", "tool('values')", "values"),
        bind("proof", "tool('proof')", "prove"),
        bind("check", "tool('check')"),
        bind("next_hole", "hole(1)"),
        bind("last_hole", "hole(-1)"),
        bind("drill"),
        Binding("g", "games", tooltip="The library's games that had this position"),
        bind("filter"),
        Binding("p", "pass_turn", tooltip="Pass"),
    ]

    def __init__(
        self,
        record: Record,
        slot: Slot | None = None,
        at: int | None = None,
        parts: type[AnalysisParts[Shown]] | None = None,
    ) -> None:
        """It opens after `at` of the record's moves. `parts` are those of the record's game."""
        self._rules, game = record.match.rules, record.match.rules.name
        self.parts = cast(AnalysisParts, (parts or AnalysisParts)(self.session, self._rules.seats))
        study = Study.of(self.parts.prepared(record))
        if at is not None:
            study = study.stepped(at - len(study.match.moves))
        super().__init__(game, self.session.ui(game).board(study.position))
        self.name_it("Analyze", game.title())
        self.board.turn_wheel = self.action_step
        self.editor = Editor(self.session, study, slot, self._follow_editor)
        self.prompt = Prompt()
        self.exchange = Exchange(self, self.editor, self.parts, self.prompt)
        self.finder = Finder(self, self.editor, self.parts, self.prompt)
        self.engine = EngineLines(self, self._worded)
        self.variations = Variations(self._numbered)
        self.tools: Tools | None = None

    @property
    def study(self) -> Study:
        return self.editor.study

    # Drawing.

    def facts(self) -> ComposeResult:
        yield Paragraph(id="state")
        yield Paragraph(id="unsaved")
        yield from self.parts.above_engine()
        yield self.engine
        yield self.board.readout

    def aside(self) -> ComposeResult:
        comments = VerticalScroll(Paragraph(id="comment"), id="comments", can_focus=False)
        return self.parts.around_tree(comments, self.variations)

    def columns(self) -> ComposeResult:
        yield from super().columns()
        yield self.prompt

    def on_screen_suspend(self) -> None:
        self.engine.examine(None)
        if self.tools:
            self.tools.follow()

    def _follow_editor(self) -> None:
        self.app.clear_notifications()
        position, rules = self.study.position, self.study.match.rules
        if position != self.view.position:
            self.engine.passing = ()
            if rules == self._rules:
                self.view.show(position)
            else:
                self._rules, self.board.view = rules, self.session.ui(self.game).view(position)
        self.redraw()

    @on(Tools.Changed)
    def redraw(self) -> None:
        self.follow_preferences()
        study, unsaved = self.study, self.editor.unsaved
        is_playable = not (study.position.outcome or study.unplayed)
        self.view.steerable = self.board.readout.display = is_playable
        self.view.is_set_up = not study.depth
        if self.tools:
            self.tools.follow()
        makes_way = self.tools is not None and self.tools.has_the_engine
        self.engine.display = self.engine.is_on and self.view.steerable and not makes_way
        self.engine.examine(study.match if self.engine.display and self.is_current else None)
        self.query_one("#unsaved", Paragraph).show(unsaved and f"Not saving: {unsaved}")
        self.finder.look_up()
        self.query_one("#comment", Paragraph).show(self._comments())
        self.variations.show_study(study)
        self.parts.show_position(self.view)
        self._show_assessment()
        super().redraw()

    @on(EngineLines.Changed)
    def _follow_engine(self) -> None:
        self._show_assessment()
        self.board.redraw()
        self.refresh_bindings()

    def _show_assessment(self) -> None:
        depth, rules = self.engine.assessment.depth, self._rules
        self.detail(self.view.opening_name(), *rules.describe(), f"depth {depth}" if depth else "")
        self.query_one("#state", Paragraph).show(self._state())
        found = Assessment() if self.engine.passing else self.engine.assessment
        self.parts.show_assessment(found)
        self.view.previews = {each.move: each.line for each in found.candidates}
        if isinstance(self.view, GridView):
            self.view.marks, self.view.plays_on_one_click = tuple(self._marks()), True

    def _state(self) -> Content:
        position, parts = self.study.position, self.parts
        if fault := self.study.fault:
            return self.board.worded(fault).stylize("$error")
        if (outcome := position.outcome) is None:
            badge = from_span(self.view.badge(position.turn, self.session.look))
            mover = styled(parts.whose_turn(position), "bold")
            return lines(Content(" ").join(filter(None, [badge, mover])), self._outlook() or " ")
        winner = outcome.winner
        result = "A draw" if winner is None else f"{parts.side_name(position, winner)} wins"
        return lines(
            styled(result, "bold $success"),
            self.board.worded(announce.reason_alone(outcome)),
            styled(parts.doubt(position), "$error"),
        )

    def _outlook(self) -> Content:
        if not self.engine.passing:
            return self.parts.summary(self.engine.assessment)
        opponent = self.parts.side_name(self.study.position, 1 - self.study.position.turn)
        if self.engine.threatened_win:
            return styled(f"{opponent} threatens a win", "bold $error")
        return styled(f"If {opponent} could move", "$error")

    def _marks(self) -> Iterator[Mark]:
        """On one point, a later mark hides an earlier one."""
        node, marked = self.study.node, self.engine.marks()
        if not (self.engine.threatened_win or self.study.unplayed):
            moves = [move for each in self.finder.transpositions for move in each.moves]
            rings = [(move, "", Tone.NOTE) for move in (*moves, *(c.move for c in node.children))]
            labels = [(at, self._on_point(text), Tone.NOTE) for at, text in self._labels().items()]
            marked = rings + marked + labels
        for move, label, tone in marked + (self.tools.marks() if self.tools else []):
            if pair := read_pair(move.rpartition(":")[2]):  # A move may be word:point.
                yield Mark(Point(*pair), label, tone)

    def _labels(self) -> dict[str, str]:
        """With those that the tree has for this position in other places."""
        others = (place.labels for place in reversed(self.finder.transpositions))
        return {at: text for each in (*others, self.study.node.labels) for at, text in each.items()}

    def _on_point(self, label: str) -> str:
        return shortened(label) if label.isascii() or self.session.look.terminal.unicode else ""

    def _comments(self) -> Content:
        others = (place.comment for place in self.finder.transpositions)
        comments = dict.fromkeys((self.study.node.comment, *others))
        return lines(styled(self.finder.headline, "$secondary"), *comments, *self._long_labels())

    def _long_labels(self) -> Iterator[str]:
        """Those that the board may not show in full, and that the tree doesn't show with a move."""
        node = self.study.node
        in_tree = {child.move for child in node.children} if node.children[1:] else ()
        for point, label in self._labels().items():
            if not ((label.isascii() and shortened(label)) or point in in_tree):
                yield f"{self.view.label(point)}: {label}"

    def _worded(self, move: str) -> Content:
        return self.board.worded(self.parts.name_of(move))

    def _numbered(self, number: int | None, move: str) -> str:
        """For the tree, where pegs in color would hide which move is the current one."""
        name = self.view.reader().text(self.parts.name_of(move))
        return f"{number}. {name}" if number and self.view.lists_moves else name

    # Which keys are offered.

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        is_typing = self.focused not in (self.board, self.variations)
        if is_typing or (action in _EXTRAS and action not in self.parts.EXTRAS):
            return False
        if action == "hole":  # Otherwise a bracket starts a typed move.
            return self.tools is not None and self.tools.has_holes
        if action in _ONLY_AT_HOME and not self.session.is_at_home:
            return False
        return super().check_action(action, parameters)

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
            "undo": self.editor.can_undo,
            "settings": False,
            "back": False,
        }
        labels = {key: "" for key, is_useful in useful.items() if not is_useful}
        if self.engine.can_go_deeper:
            labels["aids"] = "deeper"
        if self.engine.passing:
            labels["threat"] = "hide"
        if in_tree:
            labels["tab"] = "board"
        return labels

    def other_keys(self) -> tuple[tuple[str, str], ...]:
        keys = dict(super().other_keys())
        if isinstance(self.view, GridView):
            keys["click"] = "Play there"
        keys |= {"wheel, right click": "Step through the moves", "paste": "Moves, or a record"}
        return tuple(keys.items())

    # Getting about.

    def action_step(self, moves: int) -> None:
        self.editor.go_to(self.study.stepped(moves))

    def action_switch(self, step: int) -> None:
        self.editor.go_to(self.study.switched(step))

    def action_go_to(self, link: int) -> None:
        self.editor.go_to(self.study.at(self.variations.routes[link]))

    def action_find(self) -> None:
        self.finder.search()

    def action_transpose(self) -> None:
        self.finder.transpose()

    def action_turn(self, mirrors: bool) -> None:
        self.parts.turn(self.view, mirrors=mirrors)
        self.board.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if event.button == _RIGHT_BUTTON:
            self.action_step(-1)

    def action_swap_focus(self) -> None:
        self.set_focus(self.variations if self.board.has_focus else self.board)

    # Editing.

    async def submit(self, *moves: str) -> None:
        await self.editor.change(await asyncio.to_thread(self.study.entered, moves))

    async def action_submit(self, move: str) -> None:
        await self.submit(move)

    async def action_pass_turn(self) -> None:
        await self.submit(self.parts.pass_move(self.study.position))

    async def action_promote(self) -> None:
        await self.editor.change(self.study.promoted())

    async def action_prune(self) -> None:
        await self.editor.change(self.study.pruned())

    def action_comment(self) -> None:
        old = self.study.node.comment
        self.prompt.ask("Comment", old, lambda new: self.editor.change(self.study.commented(new)))

    def action_label(self) -> None:
        async def keep(text: str) -> None:
            await self.editor.change(self.study.labelled(point, text))

        if isinstance(self.view, GridView):
            point = str(self.view.cursor)
            old = self.study.node.labels.get(point, "")
            self.prompt.ask(f"Label for {self.view.label(point)}", old, keep)

    async def action_undo(self) -> None:
        await self.editor.undo()

    async def action_redo(self) -> None:
        await self.editor.redo()

    # Text and files.

    @property
    def takes_text(self) -> bool:
        """A record can be pasted even on a finished game, but not while the prompt is open."""
        return not self.prompt.display

    def takes_paste(self, text: str) -> bool:
        return bool(text)

    async def enter(self, text: str) -> None:
        await self.exchange.enter(text)

    def action_copy(self) -> None:
        self.exchange.copy()

    def action_link(self) -> None:
        self.exchange.copy_link()

    def action_open(self) -> None:
        self.exchange.open()

    async def action_save(self) -> None:
        await self.exchange.save()

    # The engine.

    async def action_follow(self, index: int, length: int) -> None:
        await self.editor.change(self.study.played(self.engine.line(index, length)))

    def action_engine(self) -> None:
        self.engine.switch()
        self.redraw()

    def action_threat(self) -> None:
        """The threat is what the opponent would do after a pass."""
        passing = (self.parts.pass_move(self.study.position),)
        self.engine.passing, self.engine.is_on = () if self.engine.passing else passing, True
        self.redraw()

    async def action_tool(self, tool: str) -> None:
        if self.tools is None:
            tools = self.parts.tools(self, self.editor)
            await self.query_one("#facts").mount(tools, after=self.engine)
            self.tools = tools
        self.app.clear_notifications()
        if tool == "check":
            self.finder.go_to_branch()
        self.tools.use(tool)
        self.redraw()

    def action_hole(self, step: int) -> None:
        if self.tools:
            self.tools.go_to_hole(step)

    # Other screens.

    async def action_drill(self) -> None:
        from tui.screens.analysis.drill import DrillScreen

        self.finder.go_to_branch()
        await self._open_turned(DrillScreen(self.study, self.parts))

    async def action_play_on(self) -> None:
        position, parts = self.study.position, self.parts
        if position.outcome:
            raise Refusal("This game is over. Step back to play on.")
        sides = {seat: parts.side_name(position, seat) for seat in parts.playable_seats(position)}
        await self.parlour.open(PlayOnScreen(self.study.match, sides))

    async def action_new(self) -> None:
        await self.parlour.open(NewAnalysisScreen(self.study.match.rules))

    async def action_set_up(self) -> None:
        match = self.study.match
        await self._open_turned(self.parts.set_up(match.position, match, self.exchange.start_from))

    async def _open_turned(self, screen: BoardScreen) -> None:
        self.parts.turn_like(screen.view, self.view)
        await self.parlour.open(screen)

    def action_filter(self) -> None:
        self.parts.ask_for_filter(self.prompt)

    async def action_games(self) -> None:
        if not (games := await self.parts.games(self.study.position)):
            raise Refusal("No finished game in your library went on from here.")
        opened = partial(self.parlour.analysis, at=len(self.study.match.moves))
        await self.parlour.open(FileGamesScreen("Games with this position", games, opened))
