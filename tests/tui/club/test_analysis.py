"""The analysis board, through OpenSSH's client."""

from core.games.omok.rules import Omok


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
    ada.until("at most 16,384 bytes")


def test_the_engine_helps_a_visitor_but_not_during_a_rated_game_on_a_clock(server):
    study = server.visit("Rated", "analyze chomp --rows 4 --cols 7")
    study.until("1 bite wins")
    for name in ("Rated", "Rival"):
        table = server.visit(name, "chomp --room timed --clock 60+0")
        table.until("quit")
    study.press("enter")
    study.until("The engines give no help")
