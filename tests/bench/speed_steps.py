"""What tests/bench/speed.py times. A new command or screen needs a line here."""

from typing import NamedTuple


class Command(NamedTuple):
    words: str
    """`{examples}` is docs/examples, and `{out}` an empty folder."""
    ready: str = ""
    """For one that keeps running: the pattern that it shows once it can be used."""
    grows: bool = False
    """Whether it reads the stored games, and so is timed on the large store too."""


class Step(NamedTuple):
    name: str
    keys: str
    sign: str = ""
    """A pattern that only the new screen has. Without one, the key's last paint counts."""
    first: str = ""
    """Keys that lead up to it, and aren't timed."""
    once: str = ""
    """A pattern to wait for before any key, such as the computer's reply."""
    answer: str = ""
    """If the key sets an engine to work, and `sign` only says so: the pattern of the result."""


class Tour(NamedTuple):
    """At home each has a process of its own, so a screen's imports count."""

    words: str
    steps: list[Step]
    ssh_only: bool = False


SCREEN = "quit"
"""The last word of every screen."""
LAUNCHES = ["", "mastermind", "chomp", "omok"]
COMMANDS = [
    Command("--help"),
    Command("--version"),
    Command("resume", SCREEN, grows=True),
    Command("learn", SCREEN),
    Command("practice omok", SCREEN, grows=True),
    Command("puzzle omok", SCREEN),
    Command("analyze omok", SCREEN),
    Command("review {examples}/game.sgf", SCREEN),
    Command("stats", grows=True),
    Command("export", grows=True),
    Command("import {examples}/game.sgf", grows=True),
    Command("convert {examples}/game.sgf --to json"),
    Command("convert {examples}/game.sgf {examples}/game.sgf --merge --to sgf"),
    Command("convert {examples}/game.sgf --to link"),
    Command("explore 8,8 --player Ada", grows=True),
    Command("backup {out}/backup.zip", grows=True),
    Command("restore {backup}", grows=True),
    Command("solve mastermind rrrr:1,0"),
    Command("solve chomp --rows 4 --cols 7"),
    Command("solve omok --nodes 2000 8,8 8,9 7,7"),
    Command("solve omok --every-move --nodes 2000 8,8 8,9 7,7"),
    Command("solve omok --proof {out}/proof.sgf 8,8 1,1 8,9 1,3 9,9 1,5"),
    Command("omok-server --port 0", SCREEN),
    Command("omok-client --port {referee}", SCREEN),
    Command("serve --port 0", "ssh -p", grows=True),
    Command("connect bot:{examples}/neighbor.py -- false", "no bot is seated"),  # Until it dials.
    Command("try bot:{examples}/neighbor.py --moves 8,8"),
    Command("arena computer:1 computer:2 --games 2 --out {out}/arena"),
    Command("assignment {out}/handout"),
    Command("check {examples}/chomp --game chomp --rows 3 --cols 4 --page {out}/check.html"),
    Command("mark {examples}/chomp --game chomp --rows 3 --cols 4 --games 2 --out {out}/marks"),
    Command("omok-train {out}/run --rounds 1 --pairs 1 --nodes 100 --epochs 1"),
    Command("bench"),
    Command("doctor", grows=True),
]
SSH_COMMANDS = [
    *(Command(words, SCREEN) for words in LAUNCHES),
    Command("resume", SCREEN),
    Command("lobby", SCREEN),
    Command("watch", SCREEN),
    Command("learn", SCREEN),
    Command("practice omok", SCREEN),
    Command("puzzle omok", SCREEN),
    Command("analyze omok", SCREEN),
    Command("top"),
    Command("games"),
    Command("link"),
    Command("keys"),
    Command("unlink nothing", "not one of your keys"),
    Command("mod status", "moderator"),
    Command("tournament list"),
    Command("bot", '"type"'),
    Command("help", "The commands"),
]


def from_home(name, sign, place):
    """`place` counts the home screen's links from the right."""
    return Step(name, "enter", sign, first="pagedown end" + " left" * place)


SETTING = "Setting the puzzle"
HOME = "Analyze +History"
RESIGNED = Step("the end of a game", "y", "resigned", first="x")
OWN_PROFILE = Step("a profile", "enter", "Recent games", first="down down down")
TOURS = {
    "home": Tour(
        "",
        [
            Step("next card", "left"),
            Step("help", "?", "› .*[Kk]eys"),
            Step("scroll the help", "pagedown"),
            Step("back", "escape", HOME),
            Step("palette", "ctrl+p", "Next theme"),
            Step("search the palette", "m", r"\A(?![\s\S]*Quit)"),
            Step("find nothing", "z", "No matches"),
            Step("close it", "escape"),
            Step("next theme", "ctrl+t"),
            Step("options", "s", "Every game"),
            Step("next option", "down"),
            Step("change it", "right"),
            Step("start Omok", "3", "Your move", first="escape"),
        ],
    ),
    "ladder": Tour(
        "",
        [
            Step("open", "#", "Lesson: "),
            Step("next opponent", "right", "Play Clover"),
            Step("play", "enter", "Your move"),
        ],
    ),
    "history": Tour(
        "",
        [
            from_home("open", "No games|1 to ", 2),
            Step("next game's tab", "right"),
            Step("next result", "tab"),
            Step("search", "z", "No game fits", first="/"),
            Step("search on", "z"),
            Step("end the search", "escape"),
        ],
    ),
    "stats": Tour("", [from_home("open", "best streak", 1), Step("next game", "right")]),
    "analysis": Tour(
        "",
        [
            from_home("new board", "An empty board", 3),
            Step("open it", "enter", "Black to move", first="left"),
            Step("cursor", "left", "Cursor 8,7", first="e e"),
            Step("a move", "enter", "White to move"),
            Step("step back", ",", "Black to move"),
            Step("drill", "$", "Your move"),
            Step("values", "%", first="escape"),
            Step("comment", ";", "Comment", first="%"),
            Step("set up", "*", "Set up", first="escape"),
        ],
    ),
    "daily": Tour(
        "",
        [
            from_home("open", "Omok puzzle", 4),
            Step("another month", "["),
            Step("a puzzle", "enter", SETTING, first="end", answer="Cursor"),
        ],
    ),
    "practice": Tour(
        "",
        [
            from_home("open", "A set of ten", 5),
            Step("a puzzle", "enter", SETTING, answer="Practice › "),
        ],
    ),
    "learn": Tour(
        "",
        [
            from_home("open", "lessons done", 6),
            Step("next game", "left"),
            Step("a lesson", "enter", SETTING, answer="Learn › "),
            Step("hint", "t"),
        ],
    ),
    "mastermind": Tour(
        "mastermind --seed 1",
        [
            Step("a peg", "r"),
            Step("a guess", "enter", "Guess 2", first="rrr"),
            Step("pencil", "m"),
            Step("a hint's move", "t", "to see why", first="tt"),
            Step("step by step", "d", "Step by step"),
            Step("a deduction", "right"),
        ],
    ),
    "chomp": Tour(
        "chomp --seed 1",
        [
            Step("cursor", "left"),
            Step("aids", "e", "assisted"),
            Step("a bite", "enter", "Thinking|last"),
        ],
    ),
    "omok": Tour(
        "omok --seed 1 --white computer:1",
        [
            Step("a move", "enter", r"1\. +8,8"),
            Step("cursor", "left", once="Your move"),
            Step("type", "/"),
            Step("hint", "t", "Looking for|assisted", first="escape"),
            Step("ask to resign", "x", "y/n"),
            Step("resign", "y", "resigned"),
            Step("review", "a", "› Review"),
            Step("step in it", "left", "Move 1", first="end", once=r"\d+%"),
            Step("analyze", "a", "› Analyze"),
        ],
    ),
    "undo": Tour(
        "omok --seed 1 --black Ada --white Bo",
        [Step("undo", "u", "Ada to move", first="enter"), Step("redo", "ctrl+y", "Bo to move")],
    ),
    "lobby": Tour(
        "",
        [
            Step("open", "tab", "Tables"),
            Step("new table", "n", "› New"),
            Step("back", "escape", "Tables"),
            Step("standings", "enter", r"No rated|1\. ", first="right right right"),
            Step("next game", "right"),
            OWN_PROFILE._replace(first="escape down down down"),
            Step("chat", "tab", first="escape"),
            Step("send a line", "enter", first="hello"),
            Step("your keys", "y", "In use", first="escape"),
        ],
        ssh_only=True,
    ),
}
FULL_STORE_TOURS = {
    "old games": Tour(
        "",
        [
            from_home("open", "1 to ", 2),
            Step("next row", "down"),
            Step("next page", "pagedown"),
            Step("the last game", "end", r"to ([\d,]+) of \1 "),
            Step("ask to delete", "delete", "y/n"),
            Step("delete the oldest", "y", r"\A(?![\s\S]*y/n)"),
            Step("review one", "a", "Review"),
        ],
    ),
}
"""These need stored games."""
