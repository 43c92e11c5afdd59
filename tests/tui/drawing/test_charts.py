from tui.drawing.charts import swings
from tui.drawing.terminal import Terminal
from tui.drawing.theme import THEMES, Look


def test_a_lead_rises_from_the_middle_and_a_deficit_hangs_from_it():
    look, values = (
        Look(THEMES[0], Terminal()),
        [1, 0.5, 0, -0.05, -0.75, -1, None],
    )
    lines = swings(values, [look.theme.text] * 7, 2, look, [look.theme.back] * 7)
    assert ["".join(span.text for span in line) for line in lines] == [
        "█      ",
        "██▁    ",
        "   ▔██·",
        "    ▀█ ",
    ]
