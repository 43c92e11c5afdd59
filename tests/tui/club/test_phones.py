"""The lobby and a table in the slimmest window."""

from tests.support.hosting import take_turns


def test_two_phones_meet_in_the_lobby_play_and_chat(server):
    first = server.visit("Ada", "omok --room pocket", size=(40, 24))
    first.until("Waiting for an")
    second = server.visit("Bo", "lobby", size=(40, 24))
    lobby = second.until("Ada is waiting")
    assert all(each in lobby for each in ("New table", "Change name", "Quick game", "Standings"))
    second.press("enter")
    take_turns(first, second, ["8,8", "8,9"])
    first.press("tab", "hello", "enter")
    second.until(lambda text: "Ada: hello" in text and "┌" in text and "┘" in text)
