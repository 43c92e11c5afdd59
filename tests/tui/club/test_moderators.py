import json
import re
import subprocess

import pytest

from tests.support.hosting import Server, take_turns
from tests.support.terminal import PARLOUR
from tests.tui.club.test_club import ask

CODE = r"\w{4}-\w{4}-\w{4}"


@pytest.fixture(scope="module")
def shared_server(compiled, tmp_path_factory):
    folder = tmp_path_factory.mktemp("parlour")
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", folder / "Mo.key"], check=True)
    with Server(folder, "--moderators", folder / "Mo.key.pub") as server:
        yield server


def done(server, name, command, **options):
    answer = ask(server, name, command, **options)
    assert answer.returncode == 0, answer.stderr
    return answer.stdout


def refused(server, name, command, **options):
    answer = ask(server, name, command, **options)
    assert (answer.returncode, answer.stdout) == (1, "")
    return answer.stderr


def tag_of(server, name):
    return json.loads(done(server, name, "keys --json"))["tag"]


def test_a_key_that_has_played_is_linked_from_the_lobby_and_its_game_is_voided(server):
    laptop = server.visit("Laptop", "omok --room tea")
    laptop.until("Waiting")
    bo = server.visit("Bo", "omok --room tea")
    take_turns(laptop, bo, ["8,8", "9,9"])
    laptop.until("Your move")
    code = done(server, "Ada", "link")
    assert re.fullmatch(CODE + "\n", code)
    laptop.press("\x0c")
    laptop.until("Tables")
    laptop.press("y", "down", "enter", code.strip(), "enter")
    laptop.until("is joining Ada")
    ada = server.visit("Ada", "resume")
    ada.until("Your move")
    bo.press("x", "y")
    bo.until("+162")
    assert (
        tag_of(server, "Laptop") == json.loads(done(server, "Bo", "top --json"))["omok"][0]["tag"]
    )
    game = json.loads(done(server, "Ada", "games"))["id"]
    assert "Only a moderator" in refused(server, "Bo", f"mod void {game}")
    assert done(server, "Mo", "mod games").startswith(game)
    done(server, "Mo", f"mod void {game}")
    bo.until("Casual")
    assert json.loads(done(server, "Bo", "top --json"))["omok"] == []


def test_a_moderators_acts_reach_every_window_at_once_and_are_logged(server):
    troll, plain = server.visit("Troll", "lobby"), server.visit("Troll", "chomp --plain")
    guest = server.visit("Mo", "lobby", key=None)
    troll.until("Esc home"), plain.until("your bite"), guest.until("Tables")
    done(server, "Mo", "mod say Don't go, it's -h [b]time")
    for window in (troll, plain, guest):
        window.until("Don't go, it's -h [b]time")
    mo = server.visit("Mo", "lobby")
    mo.until("Troll")
    mo.press("m", "down", "enter")
    mo.until("Enter opens a profile")
    mo.press("down", "down", "enter")
    mo.until("Lost key")
    mo.press("right", "right", "right", "enter", "y")
    troll.until("banned you"), plain.until("banned you")
    assert "banned" in refused(server, "Troll", "top")
    done(server, "Mo", "mod guests off")
    guest.until("closed to guests")
    assert "closed to guests" in refused(server, "Any", "top", key=None)
    printed = subprocess.check_output([PARLOUR, "serve", "--show-log"], env=server.env, text=True)
    assert printed == done(server, "Mo", "mod log") and "banned Troll #" in printed
    assert "turned guests off" in server.log
