import shlex
from pathlib import Path

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from core.catalog import GAMES
from core.club.visitor import NAME_LIMIT, name_from_login, read_name
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Refusal
from core.model.players import Computer, Person, parse_player, seated
from core.table.clock import Clock, TimeControl
from tui.cli.commands import build
from tui.club.commands import SshCommand, read_command, usage
from tui.flags.common import GameCommand, NewGame
from tui.flags.games import GAME_COMMANDS


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("", SshCommand()),
        ("--ascii", SshCommand(ascii=True)),
        ("parlour resume", SshCommand("resume")),
        ("omok --help", SshCommand("help")),
        (
            "OMOK --size=19 --rule Renju --swap2",
            SshCommand("omok", game=NewGame(Omok(19, "renju", True))),
        ),
        (
            "chomp --room 'Tea Time' --clock 5+3 --origin 0",
            SshCommand(
                "chomp", game=NewGame(Chomp(origin=0), clock=TimeControl(5, 3)), room="tea-time"
            ),
        ),
        (
            "mastermind --no-repeats --secret ROYG --show-secret --seed 7 --maker computer:8",
            SshCommand(
                "mastermind",
                game=NewGame(
                    Mastermind(repeats=False),
                    (None, "computer:8"),
                    7,
                    setup=("royg",),
                    sees_all=True,
                ),
            ),
        ),
    ],
)
def test_a_command_is_read(line, command):
    assert read_command(line) == command


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sh", "no command"),
        ("export", "no command"),
        ("review game.sgf", "no command"),
        ("scp -t .", "no command"),
        ("omok; ls", "no command"),
        ("omok --size 9 && ls", "unexpected extra"),
        ("omok --plain --room elm", "needs the full screen"),
        ("resume --room elm", "No such option"),
        ("omok --white bot:neighbor.py", "A player here is"),
        ("omok --white ' B\x01OT :neighbor.py'", "A player here is"),
        ("omok --black pbrain:engine", "A player here is"),
        ("omok --white computer:8,nodes=999999999", "A player here is"),
        ("omok --white computer,nodes=5", "A player here is"),
        ("omok --white computer:9", "from 1 to 8"),
        ("omok --size 99", "from 7 to 20"),
        ("omok --size ²x", "not a valid int"),
        ("omok --size", "requires an argument"),
        ("omok --room --swap2", "needs a value"),
        ("omok --swap2=no", "does not take a value"),
        ("omok --room ''", "can't be empty"),
        ("omok --room ../elm", "letters, digits"),
        ("omok --room " + "e" * 21, "at most 20"),
        ("omok --room 'elm", "never closed"),
        ("omok --room elm --clock 0", "A clock is"),
        ("omok --room elm --seed 1", "in a room"),
        ("omok --room elm --white computer", "in a room"),
        ("mastermind --room elm --secret goro", "in a room"),
        ("mastermind --show-secret --room elm", "in a room"),
        ("mastermind --secret keep", "--secret"),
        ("omok " * 101, "at most 500"),
    ],
)
def test_a_command_is_refused_with_its_cause(line, cause):
    with pytest.raises(Refusal, match=cause):
        read_command(line)


@pytest.mark.parametrize("game", GAMES)
def test_a_game_takes_the_flags_that_it_takes_at_home(game):
    from typer.main import get_command

    at_home = {flag for p in get_command(build([game])).commands[game].params for flag in p.opts}
    (line,) = (line for line in usage() if line.split()[0] == game)
    hosted = {word.strip("[]") for word in line.split() if "--" in word}
    assert hosted - at_home == {"--room", "--casual"}
    assert at_home - hosted == {"--from", "--game", "--move", "--encoding", "--unconfined"}


def test_a_game_against_the_computer_can_have_a_clock():
    assert Clock.kept_in(read_command("omok --clock 5+3").game.begin("Ada")).increment == 3


def test_a_visitor_cannot_name_an_engine():
    with pytest.raises(Refusal, match="No such option"):
        read_command("analyze omok --engine pbrain:pbrain-parlour")


def test_a_new_flag_is_not_offered_until_it_is_listed(monkeypatch):
    given = []

    def gomoku(size: int = 15, book: Path = Path("usual"), threads: int = 1):
        given.append((book, threads))
        return NewGame(Omok(size))

    monkeypatch.setitem(GAME_COMMANDS, "gomoku", GameCommand(gomoku, for_visitors="--size"))
    assert read_command("gomoku --size 9").game.rules == Omok(9)
    for line in ("gomoku --book mine.sgf", "gomoku --threads=8", "gomoku --thr 8"):
        with pytest.raises(Refusal, match="No such option"):
            read_command(line)
    assert given == [(Path("usual"), 1)]
    assert "  gomoku [--size N] [--room NAME] [--clock 5+3] [--casual]" in usage()


FLAGS = sorted({word.strip("[]") for line in usage() for word in line.split() if "--" in word})
PIECES = ["computer", "bot", "pbrain", ":", ",nodes=", "8", "9" * 30, "-", "+", "goro", "keep"]
PIECES += ["~/", " ", "\x1b", "\0", "\n", "²", "٣", "ｂｏｔ", "\u202e", "\u200d", "\u0301", "ﷺ"]
values = st.one_of(st.lists(st.sampled_from(PIECES), max_size=5).map("".join), st.text(max_size=9))
options = st.lists(st.tuples(st.sampled_from(FLAGS), values), max_size=3)
lines = st.builds(
    lambda game, pairs: shlex.join([game, *(word for pair in pairs for word in pair)]),
    st.sampled_from(list(GAMES)),
    options,
)


@settings(max_examples=400)
@given(lines | st.text())
def test_any_command_is_harmless_or_refused_in_one_clean_line(line):
    try:
        command = read_command(line)
    except Refusal as refusal:
        assert not set(str(refusal)) & set(map(chr, range(32)))
        return
    for player in map(parse_player, filter(None, command.game.players if command.game else ())):
        assert isinstance(player, Person) or player == Computer(player.level)
    if command.room:
        assert read_command(f"{command.name} --room={command.room}").room == command.room
        assert (command.game.seed, command.game.setup, command.game.sees_all) == (None, (), False)


@settings(max_examples=300)
@given(values)
@example("computer:8" + " " * 10 + "x")
def test_whatever_the_login_a_record_reads_the_name_back_as_a_person(user):
    name = name_from_login(user)
    assert seated(name) == Person(name)
    assert 0 < len(name) <= NAME_LIMIT


@pytest.mark.parametrize(
    "name", ["computer", "Computer:8", "bot:x.py", "pbrain:", "ｃomputer", "You"]
)
def test_nobody_is_named_like_a_program(name):
    with pytest.raises(Refusal, match="reserved"):
        read_name(name)
