"""The result of a day's game, on its panel."""

from textual import work
from textual.content import Content

from core.model.record import Record
from tui.session import Session
from tui.widgets.result_marks import grid_line
from tui.widgets.text import Paragraph, lines, styled


class DailyCard(Paragraph):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.to_share = ""

    @work(exclusive=True)
    async def conclude(self, record: Record) -> None:
        if report := await self._session.conclude(record):
            self.to_share = "\n".join(report.to_share(in_color=self._session.look.blocks))
            self._session.share(self.to_share)
            streak = f"Daily streak {report.streak}" if report.streak else ""
            # In a low window the board's own key pegs have to stand for the grid.
            grid = [] if self.screen.has_class("-low") else report.grid
            self.show(
                lines(styled(streak, "bold $secondary"), Content(" ").join(map(grid_line, grid)))
            )
            self.refresh_bindings()
