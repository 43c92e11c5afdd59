"""The analysis board, as a person uses it."""

import pytest

from core.catalog import GAMES
from core.files.reading import read_games
from core.games.chomp.rules import Chomp
from core.games.mastermind.rules import Mastermind
from core.games.omok.rules import Omok
from core.model.game import Outcome, Refusal
from core.model.match import Match
from core.model.record import Record
from core.storage.library import Library
from core.storage.store import HOME
from core.study.study import empty_board, unnamed
from tests.support.app import game, running
from tests.support.saved import read, written

SAVE, OPEN, CLEAR = "\x13", "\x0f", "\x15"
FILTER, LINK = "\x05", "\x15"
OPEN_THREE = "8,7 1,1 8,8 1,3 8,9"
LARGE = (120, 40)


def board(rules, moves=""):
    record = unnamed(Match.start(rules, 0, moves.split())) if moves else empty_board(rules)
    return lambda app: app.go(app.analysis(record))


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def on_board(person):
    return " ".join(person.page.study.match.moves)


def saved(store):
    return [entry.open()[0] for entry in store.entries(HOME, kind=None)]


async def test_a_tree_is_edited_with_undo_and_saved_as_it_goes(pool, store):
    async with running(pool, board(Omok())) as you:
        await you.press("e", "/", "1. h8 i9 2. j10", "enter", ",", ",", "7,8", "enter")
        await you.press(";", "[b]Direct[/b]", "enter")
        await you.reads("1. 8,8 ├ 2. 7,9 3. 6,10 └ 2. 7,8*")
        assert "[b]Direct[/b]" in you.words
        await you.press("+")
        assert saved(store)[0].match.moves == ("8,8", "7,8")
        await you.press("]", "}")
        assert on_board(you) == "8,8 7,9 6,10"
        await you.press(",", "-")
        assert "7,9" not in you.words
        await you.press("u", "u", "ctrl+y")
    (record,) = saved(store)
    main, other = record.tree.at((0,)).children
    assert (main.move, main.comment, other.children[0].move) == ("7,8", "[b]Direct[/b]", "6,10")
    assert store.latest_unfinished(HOME) is None


async def test_the_history_opens_an_analysis_to_carry_on_with(pool, store):
    async with running(pool, board(Chomp(3, 3))) as you:
        await you.press("enter", "escape", "down", "end", "left", "left", "enter")
        assert "3x3" in await you.sees("analysis")
        await you.press("enter", "enter")
    assert [record.match.moves for record in saved(store)] == [("3,3", "3,2")]


async def test_a_review_opens_it_at_that_move_on_a_copy(pool, store):
    async with running(pool, game(Chomp(2, 2), "Ada", "Bo", ["2,2", "1,2", "2,1"])) as ada:
        await ada.press("enter", "a", "home", "right", "a")
        assert on_board(ada) == "2,2 1,2"
        await ada.press(",", "2,1", "enter", "escape")
        await ada.sees("Review")
    analysis, played = saved(store)
    assert analysis.annotated and not played.annotated


async def test_the_mouse_plays_steps_and_follows_the_tree(pool):
    async with running(pool, board(Omok(), "8,8 7,7"), size=LARGE) as you:
        await you.press("e")
        x, y = you.page.board.region.center
        await you.click(int(x) + 10, int(y) + 6)
        assert you.page.study.depth == 3
        await you.press("\x1b[<64;20;10M", "\x1b[<2;20;10M")
        assert on_board(you) == "8,8"
        await you.click_on("2. 7,7")
        assert on_board(you) == "8,8 7,7"


async def test_the_engine_proves_a_win_and_shows_the_threat(pool):
    async with running(pool, board(Omok(), OPEN_THREE), letters=True) as you:
        await you.press("!")
        await you.reads("Black threatens a win")
        await you.press("p")
        await you.reads("win in 2 proved")
        assert "Black wins" in you.words and "A" in [mark.label for mark in you.page.view.marks]
        await you.press("t")
        assert you.page.study.match.moves[-1] in ("8,6", "8,10")


async def test_an_engine_that_refuses_says_why(pool):
    async def refuse(*_):
        raise Refusal("The engines give no help while you play a rated game on a clock.")

    async with running(pool, board(Mastermind())) as you:
        you.app.session.engines.assess = refuse
        await you.press("goro", "enter")
        await you.reads("The engines give no help while you play a rated game on a clock.")
        await you.press("t")
        assert on_board(you) == "keep goro"


async def test_chomp_marks_every_winning_bite_of_a_shape_that_is_set_up(pool):
    async with running(pool, board(Chomp(9, 10))) as you:
        await you.reads("2 bites win")
        assert {str(mark.point) for mark in you.page.view.marks} == {"7,8", "9,5"}
        await you.press("*", "3 5", "enter")
        await you.sees("Row 2 has 5 cells")
        await you.press("5 5", "enter", "tab", "*")
        await you.reads("Second to move 1 bite wins A 2,5")


async def test_mastermind_takes_the_rows_of_a_real_board(pool):
    async with running(pool, board(Mastermind())) as you:
        await you.press("rroy", "enter", "10", "enter", paste("ggbb: 0,2"), "enter")
        await you.reads("30 codes fit")
        assert "RBGI RBGV" in you.words
        await you.press("/", "rrrr 3,0", "enter")
        await you.reads("No code fits guesses 1 and 3 together.")
        await you.press("u", "f", "enter")
        await you.sees("Guess 3 of 10")
        rows = you.page.place.snapshot.position.rows
        assert list(map(str, rows)) == ["rroy:1,0", "ggbb:0,2"]


async def test_a_position_is_set_up_and_played_on_against_the_computer(pool):
    black, white = (" ".join(f"{row},{col}" for col in range(1, 6)) for row in (1, 3))
    async with running(pool, board(Omok())) as you:
        await you.press("e", "*", paste(f"{black} {white} {white}"), "enter", "*")
        await you.reads("Black and White can't both have five in a row.")
        await you.press("delete", "/", "1,5 1,5", "enter", "tab", "*")
        await you.reads("White to move")
        await you.press("f", "right", "enter")
        await you.sees("Five in a row")
        assert you.moves[-1] == "3,5"
        await you.press("escape")
        await you.sees("Analyze")


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("h8i9", "8,8 7,9"),
        ("(;SZ[9]\nAB[aa]PL[W];W[bb])", "1,1 2,2"),
        ("Piskvorky 15x15, 11:11, 0\r\n8,8,0\r\n9,7,0\r\n", "8,8 7,9"),
        ("A club game\n1. h8 i9\n2. j10\n", "8,8 7,9 6,10"),
        ('{"game": "chomp", "moves": ["2,2"]}', "2,2"),
    ],
    ids=["pos", "sgf", "psq", "numbered", "another game"],
)
async def test_a_record_can_be_pasted_on_the_board_or_in_the_field(pool, text, moves):
    async with running(pool, board(Omok())) as you:
        await you.press("e", paste(text), "enter")
        assert on_board(you) == moves
        await you.press("{", "/", paste(text), "enter")
        assert on_board(you) == moves


async def test_a_file_is_written_and_opened_again(pool, home):
    path = home / "line.lib"
    path.write_text("precious")
    async with running(pool, board(Omok(), "8,8")) as you:
        await you.press("e", ";", "Center", "enter", SAVE, CLEAR, paste(path), "enter", "n")
        assert path.read_text() == "precious"
        await you.press(SAVE, CLEAR, paste(path), "enter", "y")
        await you.reads("Saved as line.lib.")
        await you.press("-", OPEN, "nothing", "enter")
        await you.reads("No such file")
        await you.press(CLEAR, paste(f"'{path}'"), "enter")
        await you.reads("Center")
    assert read_games(path, GAMES.formats()).records[0].tree.at((0,)).comment == "Center"


async def test_the_explorer_is_filtered_and_its_games_with_it(pool, store):
    games = read("(;PB[Ada]PW[Bo]RE[B+R];B[hh])(;PB[Cy]PW[Ada]RE[W+R];B[aa])").records
    Library(store, GAMES.indexed_moves).add(games)
    async with running(pool, board(Omok(), ""), size=LARGE) as you:
        await you.reads("Library")
        await you.press("e", FILTER, paste("white"), "enter")
        await you.sees("A color goes with")
        await you.press(CLEAR, paste("white Ada"), "enter")
        await you.reads("Only Ada as White")
        await you.press("g")
        await you.sees("Cy v Ada")
        await you.press("enter", ".")
        assert on_board(you) == "1,1"


async def test_a_link_comes_in_and_the_position_goes_out_as_a_link_or_a_diagram(pool, tmp_path):
    link, path = "https://www.gomocalc.com/#/h8i9", tmp_path / "here.png"
    async with running(pool, board(Omok(), "")) as you:
        await you.press("e", paste(f"{link}j10"), "enter")
        await you.reads("6,10")
        await you.press(",", LINK)
        assert you.app.clipboard == link
        await you.press(SAVE, CLEAR, paste(path), "enter")
        await you.reads("Saved as here.png.")
    assert path.read_bytes() == written(read(link).records[0], "png")


async def test_a_click_in_the_explorer_offers_a_fifth_move_when_one_is_due(pool, store):
    played = Match.start(Omok(rule="renju"), 0, ["8,8", "7,8", "7,9", "9,9", "9,7"])
    won = Record(played.ended(Outcome(0, "resigned")), ("Ada", "Bo"))
    Library(store, GAMES.indexed_moves).add([won])
    opened = board(Omok(opening="rif"), "8,8 7,8 7,9 stay 9,9")
    async with running(pool, opened, size=LARGE) as you:
        await you.press("e")
        await you.click_on("B 100%")
        assert on_board(you).endswith("9,9 offer:9,7")


async def test_the_explorer_finds_the_library_in_any_symmetry(pool, store):
    won = Match.start(Omok(), 0, f"{OPEN_THREE} 1,5 8,10 1,7 8,11".split())
    Library(store, GAMES.indexed_moves).add([Record(won, ("Ada", "Bo"))])
    async with running(pool, board(Omok(), "7,8 15,1"), size=LARGE) as you:
        await you.press("e", ",")
        await you.reads("Library")
        await you.press(".")
        await you.reads("No games")
        await you.press(",", "1,15", "enter")
        await you.click_on("100%")
        assert on_board(you) == "7,8 1,15 8,8"
        await you.press("g")
        await you.sees("Ada v Bo")
        await you.press("enter")
        assert on_board(you) == "8,7 1,1 8,8"


@pytest.mark.parametrize(
    ("rules", "moves"),
    [
        (Omok(rule="renju"), f"{OPEN_THREE} 15,15"),
        (Chomp(), "5,1"),
        (Mastermind(), "keep rroy 1,0 ggbb 0,2"),
    ],
    ids=["omok", "chomp", "mastermind"],
)
async def test_an_arrow_key_on_the_board_stays_cheap(pool, rules, moves):
    async with running(pool, board(rules, moves)) as you:
        await you.reads("proved")
        await you.until(lambda: not any(w.node is you.page.engine for w in you.app.workers))
        await you.press("right", "left")  # The engine's last words are drawn meanwhile.
        costs = [await you.bytes_for(key) for key in ["up", *["left"] * 3, "down", *["right"] * 6]]
        assert 0 < max(costs) <= 600


async def test_a_point_is_labelled_and_the_position_copied(pool, store):
    async with running(pool, board(Omok(), "8,8 7,9")) as you:
        await you.press("e", "down", "@", "a1", "enter", "=")
        assert [(str(each.point), each.label) for each in you.page.view.marks] == [("9,8", "a1")]
        assert you.app.clipboard == "h8i9"
    assert saved(store)[0].tree.at((0, 0)).labels == {"9,8": "a1"}


async def test_an_engine_whose_time_is_up_can_go_deeper(pool, monkeypatch):
    monkeypatch.setattr("tui.session._ANALYSIS_SECONDS", 0.001)
    async with running(pool, board(Omok(), "8,8 7,9"), size=(160, 24)) as you:
        await you.sees("e deeper")
        depth = you.page.engine.assessment.depth
        await you.press("e")
        await you.until(lambda: you.page.engine.assessment.depth > depth + 2)


async def test_another_analysis_asks_before_it_replaces_the_last_ones_file(pool, home):
    path = home / "line.sgf"
    async with running(pool, board(Omok(), "8,8")) as you:
        await you.press("e", SAVE, CLEAR, paste(path), "enter")
        await you.reads("Saved as line.sgf.")
        await you.press("7,7", "enter", SAVE, "enter")
        await you.reads("Saved as line.sgf.")
        await you.press(paste("(;B[aa])"), "enter", SAVE)
        await you.reads("Save as omok.sgf")
        await you.press(CLEAR, paste(path), "enter")
        await you.reads("Replace line.sgf?")
    assert read_games(path, GAMES.formats()).records[0].match.moves == ("8,8", "7,7")


@pytest.mark.parametrize("rules", [Omok(), Chomp(3, 3)], ids=["omok", "chomp"])
async def test_a_set_up_is_not_thrown_away_without_asking(pool, rules):
    async with running(pool, board(rules)) as you:
        analysis = you.page
        await you.press("e", "*", "escape")
        assert you.page is analysis
        await you.press("*", "enter", "escape")
        await you.reads("Throw this position away?")
        await you.press("n", "tab", "*")
        assert analysis.study.match.given
        kept = analysis.study
        await you.press("*", "n", "escape", "y")
        assert you.page is analysis and analysis.study is kept


async def test_a_line_that_is_refused_names_the_move_and_a_foul_keeps_its_letter(pool):
    foul = "h8 a1 i8 a2 j9 a3 j10 b1 j8"
    async with running(pool, board(Omok(rule="renju")), letters=True) as you:
        await you.press("e", paste("h8 i9 i9 j10"), "enter")
        await you.reads("Move 3 of these 4: i9 is already taken.")
        await you.press(paste(foul), "enter")
        await you.reads("White wins j8 is forbidden")


async def test_no_stone_that_was_set_up_is_the_last_move(pool):
    async with running(pool, board(Omok())) as you:
        await you.press("e", "*", "b", "right", "w", "*")
        await you.reads("Cursor")
        assert "last" not in you.words
        await you.press("7,7", "enter")
        await you.reads("last 7,7")


async def test_a_game_is_offered_only_its_own_keys(pool):
    async with running(pool, board(Chomp(3, 3))) as you:
        await you.press("e", "!", "p", "@", "g")
        actions = {each.binding.action for each in you.page.active_bindings.values()}
        assert "set_up" in actions and not actions & {"threat", "pass_turn", "label", "games"}
        assert on_board(you) == ""


async def test_the_count_of_a_proved_win_falls_as_its_line_is_played(pool):
    problem = "l12 k12 k11 l11 k10 j9 l10 k9 i8 j8 h7 i7 g6 f5 h6 e4 g5 f4"
    async with running(pool, board(Omok(rule="renju"), problem)) as you:
        await you.reads("Black wins within")
        plies = []
        while not you.page.study.position.outcome:
            plies.append(you.page.engine.assessment.candidates[0].plies)
            await you.press("t")
            if not (you.page.study.position.outcome or you.page.engine.assessment.candidates):
                await you.reads("Black wins within")
        assert plies == sorted(set(plies), reverse=True) and plies[-1] == 1
