"""Other places in the analysis: comments that are searched for, and this position elsewhere."""

import asyncio

from core.model.game import Refusal
from core.model.text import quoted, single_line
from core.study.study import Study, Transposition
from tui.screens.analysis.editor import Editor
from tui.screens.analysis.parts import AnalysisParts
from tui.screens.analysis.prompt import Prompt
from tui.screens.board import BoardScreen


class Finder:
    def __init__(
        self, page: BoardScreen, editor: Editor, parts: AnalysisParts, prompt: Prompt
    ) -> None:
        self._page, self._editor, self._parts, self._prompt = page, editor, parts, prompt
        self._sought = ""
        self._looked_at: Study | None = None
        self._is_looking = False
        self._found: list[Transposition] = []

    def search(self) -> None:
        """The words are offered again, so that Enter finds the next."""
        self._prompt.ask("Find in the comments", self._sought, self._go_to_next)

    async def _go_to_next(self, text: str) -> None:
        if not (text := single_line(text)):
            raise Refusal("Type the words to look for.")
        self._sought, study = text, self._editor.study
        if not (hit := await asyncio.to_thread(self._parts.search, study, text)):
            raise Refusal(f"No comment has {quoted(text)}.")
        if study is self._editor.study:
            self._editor.go_to(study.at(hit.route))
            self._page.notify(f"Found {hit.number:,} of {hit.of:,}.")

    @property
    def transpositions(self) -> list[Transposition]:
        """Those of the position on the board. There are none until they have been looked up."""
        return self._found if self._looked_at is self._editor.study else []

    @property
    def headline(self) -> str:
        if not (found := self.transpositions):
            return ""
        how = "as a mirror image" if found[0].symmetry else "by other moves"
        if found[1:]:
            how = f"in {len(found)} more places"
        key = self._page.session.keymap.shown("transpose")
        return f"The tree also has this position {how}. Press {key} to go there."

    def look_up(self) -> None:
        """Call after each step or edit."""
        if not self._is_looking and self._looked_at is not self._editor.study:
            self._is_looking = True
            self._page.run_worker(self._look_up(), group="transpositions")

    async def _look_up(self) -> None:
        """The first look indexes the tree. Steps that are taken meanwhile don't queue up."""
        while (study := self._editor.study) is not self._looked_at:
            self._found = await asyncio.to_thread(self._parts.transpositions, study)
            self._looked_at = study
        self._is_looking = False
        if self._found:
            self._page.redraw()

    def transpose(self) -> None:
        """To the next place with this position, with the board turned so that no stone moves."""
        if not (found := self.transpositions):
            raise Refusal("The tree has nothing on this position anywhere else.")
        study = self._editor.study
        self._go(next((each for each in found if each.route > study.route), found[0]))

    def go_to_branch(self) -> None:
        """If no move follows here, to a place with this position where the tree does go on."""
        onward = [each for each in self.transpositions if each.moves]
        if onward and not self._editor.study.node.children:
            self._go(onward[0])

    def _go(self, there: Transposition) -> None:
        self._parts.turn_to_match(self._page.view, there.symmetry)
        self._editor.go_to(self._editor.study.at(there.route))
