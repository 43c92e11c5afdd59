"""The analysis board, through OpenSSH's client."""

from core.games.omok.rules import Omok
from tests.support.hosting import Server


def paste(text):
    return f"\x1b[200~{text}\x1b[201~"


def book(comment_length):
    replies = (f"(;W[{chr(96 + col)}{chr(96 + row)}])" for row, col in Omok().points()[1:])
    return f"(;SZ[15];B[aa]C[{'word ' * (comment_length // 5)}]{''.join(replies)})"


def test_a_visitor_pastes_a_long_record_and_is_offered_no_file(server):
    ada = server.visit("Studies", "analyze omok --rule renju")
    ada.until("renju")
    ada.send(paste(book(9000) + " " * 5000) + "\r")
    ada.until("word word")
    ada.send("\x0f\x13")
    assert "Save as" not in ada.until("Saved in your history")
    assert len(server.games()[-1]["variations"]) == 223
    ada.send(paste("h8" * 8200))
    ada.until("16,384")


def test_the_engine_helps_a_visitor_but_not_during_a_rated_game_on_a_clock(server):
    study = server.visit("Rated", "analyze chomp --rows 4 --cols 7")
    study.until("1 bite wins")
    for name in ("Rated", "Rival"):
        table = server.visit(name, "chomp --room timed --clock 60+0")
        table.until("quit")
    study.press("enter")
    study.until("The engines give no help")


def test_a_change_that_would_not_fit_is_refused_and_all_that_is_shown_is_saved(tmp_path):
    with Server(tmp_path, limits={"analysis_bytes": 2000}) as server:
        ada = server.visit("Wordy", "analyze omok")
        ada.until("Black to move")
        ada.press("/", "1,1", "enter", "/", "1,2", "enter", ";")
        ada.send(paste("word " * 400) + "\r")
        ada.until("won't fit")
        ada.press("escape", "u", "/", "9,9", "enter")
        assert "Not saving" not in ada.until("2. 9,9")
        assert server.games()[-1]["moves"] == ["1,1", "9,9"]


def test_a_flag_and_a_direction_mark_reach_the_other_screen(server):
    message = "hi \U0001f3f4\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f a\u200f!"
    ada, bo = (server.visit(name, "omok --room flags") for name in ("Scot", "Reader"))
    ada.until("chat")
    ada.press("tab", message, "enter")
    bo.until(lambda _: message.encode() in bo.output)


def test_a_visitor_gets_a_proof_and_only_a_stretch_of_a_check(tmp_path):
    with Server(tmp_path, limits={"analysis_seconds": 1}) as server:
        ada = server.visit("Prover", "analyze omok")
        ada.until("Black to move")
        ada.send("e" + paste(book(5)) + "\r")
        ada.until("word")
        ada.send("&")
        ada.until("Stopped at")
        ada.send(paste("(;SZ[15];B[hh];W[aa];B[ih];W[ca];B[jh];W[ea])") + "\r")
        ada.until("6. 1,5")
        ada.send(":")
        ada.until("Added the proof")
