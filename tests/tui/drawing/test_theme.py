"""Colors that must be told apart, to ordinary eyes and to color-blind ones."""

import math
from itertools import combinations

import numpy as np
import pytest

from tui.drawing.color import channels, readable_on
from tui.drawing.terminal import Depth, Terminal
from tui.drawing.theme import ADVICE, LAST, THEMES, Look
from tui.games.mastermind.colors import PEGS
from tui.games.omok.colors import KAYA, STONES

# Machado, Oliveira and Fernandes (2009), at full severity, on linear RGB.
EYES = {
    "ordinary": np.eye(3),
    "protanopia": [[0.152, 1.053, -0.205], [0.115, 0.786, 0.099], [-0.004, -0.048, 1.052]],
    "deuteranopia": [[0.367, 0.861, -0.228], [0.280, 0.673, 0.047], [-0.012, 0.043, 0.969]],
    "tritanopia": [[1.256, -0.077, -0.179], [-0.078, 0.931, 0.148], [0.005, 0.691, 0.304]],
}
TO_XYZ = np.array([[0.4124, 0.3576, 0.1805], [0.2126, 0.7152, 0.0722], [0.0193, 0.1192, 0.9505]])


def xyz(color, eyes="ordinary"):
    shares = np.array(channels(color)) / 255
    linear = np.where(shares <= 0.04045, shares / 12.92, ((shares + 0.055) / 1.055) ** 2.4)
    return TO_XYZ @ np.clip(EYES[eyes] @ linear, 0, 1) / TO_XYZ.sum(axis=1)


def difference(one, other, eyes):
    """In CIELAB, where 2 is just noticeable."""

    def lab(color):
        x, y, z = (t ** (1 / 3) if t > 0.008856 else 7.787 * t + 4 / 29 for t in xyz(color, eyes))
        return 116 * y - 16, 500 * (x - y), 200 * (y - z)

    return math.dist(lab(one), lab(other))


def contrast(one, other):
    low, high = sorted(xyz(color)[1] + 0.05 for color in (one, other))
    return high / low


@pytest.mark.parametrize("eyes", EYES)
def test_the_color_blind_theme_keeps_its_colors_apart(eyes):
    look = Look.of("color-blind", Terminal())
    theme = look.theme
    groups = (
        map(look.rgb, PEGS),
        (theme.good, theme.bad, theme.accent),
        map(look.rgb, (LAST, ADVICE, KAYA)),
    )
    assert min(difference(*pair, eyes) for group in groups for pair in combinations(group, 2)) > 20


def test_the_simulation_confuses_what_color_blind_eyes_do():
    red, green = 0xC03020, 0x607010
    assert difference(red, green, "deuteranopia") < 10 < 50 < difference(red, green, "ordinary")


@pytest.mark.parametrize("name", THEMES)
def test_text_is_readable_and_black_is_darker_than_wood_than_white(name):
    look = Look.of(name, Terminal())
    theme, (black, white, kaya) = look.theme, map(look.rgb, (*STONES, KAYA))
    inks = (theme.text, theme.muted, theme.accent, theme.good, theme.bad, theme.info)
    assert min(contrast(ink, back) for ink in inks for back in (theme.back, theme.card)) >= 4.5
    assert min(contrast(peg, readable_on(peg)) for peg in map(look.rgb, PEGS)) >= 3.5
    assert xyz(black)[1] < 0.02 < xyz(kaya)[1] < 0.9 < xyz(white)[1]


@pytest.mark.parametrize("name", THEMES)
def test_no_two_pegs_share_a_color_at_any_depth(name):
    for depth in (Depth.TRUE, Depth.INDEXED, Depth.SIXTEEN):
        assert len(set(map(Look.of(name, Terminal(depth)).color, PEGS))) == 10
