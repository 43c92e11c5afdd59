import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_no_group_is_repeated_possessively():
    """Python 3.11.2, which Debian 12 has, matches those wrongly. An atomic group does the same."""
    sources = [path for package in ("core", "tui") for path in (ROOT / package).rglob("*.py")]
    possessive = re.compile(r"(?<!\\)\)(?:[*+?]|\{[0-9,]+\})\+")
    assert (
        sources and [each for each in sources if possessive.search(each.read_text("utf-8"))] == []
    )
