import json
import subprocess

import pytest

from core.model.game import Refusal
from tests.support.hosting import Server, wait_for
from tui.club.commands import read_command


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("tournament", "After tournament comes"),
        ("tournament new cup omok --rows 3", "is for chomp"),
        ("tournament new cup omok --system knockout", "round-robin"),
        ("tournament new cup omok --clock fast", "as in 5\\+3"),
        ("tournament join a/b", "A tournament's name"),
        ("tournament correct cup 1 7b28 2", "1, 0.5, 0 or none"),
        ("tournament correct cup 1", "correct NAME ROUND TAG .* starts with #"),
        ("tournament new Friday Cup omok", "friday-cup"),
        ("watch Friday Cup", "friday-cup"),
        ("omok --room Friday Cup", "friday-cup"),
        ("mod void", "mod void GAME"),
    ],
)
def test_a_mistake_is_named(line, cause):
    with pytest.raises(Refusal, match=cause):
        read_command(line)


def test_a_tournament_is_run_by_commands(tmp_path):
    key, moderators = tmp_path / "Mod.key", tmp_path / "Mod.key.pub"
    subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
    with Server(tmp_path, "--moderators", moderators) as server:

        def say(user, words, status=0):
            command = [*server.ssh(user, "-T"), f"tournament {words}"]
            ran = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, text=True)
            assert ran.returncode == status, ran.stderr
            return ran.stderr if status else ran.stdout

        def shown():
            return json.loads(say("Ada", "show cup --json"))

        made = say("Ada", "new Cup omok --system round-robin --clock 3+2 --opening swap2")
        assert "Round robin. Omok (15x15, freestyle, swap2, 3+2), rated." in made
        for user in ("Ada", "Bo", "Cy"):
            say(user, "join cup")
        names = {row["tag"]: row["name"] for row in shown()["standings"]}
        assert "Only its maker" in say("Bo", "start cup", 1)
        assert "3 players and 3 rounds" in say("Ada", "start cup")
        (game, bye), *_ = shown()["rounds"]
        assert (game["result"], bye["second"], bye["result"]) == (None, None, 1)
        correction = f"correct cup 1 {game['second'][1:]} 1"
        assert "moderator" in say("Ada", correction, 1)
        assert "0-0" in say("Mod", f"correct cup 1 {game['second']} none")
        assert shown()["rounds"][0] == [game | {"annulled": True}, bye]
        assert "0-1" in say("Mod", correction)
        say("Ada", "end cup")
        server.kill()
        server.start()
        wait_for(lambda: shown()["state"] == "finished")
        cup = shown()
        winners = [tag for tag in names if tag != game["first"]]
        assert cup == {
            "name": "cup",
            "state": "finished",
            "standings": [
                *({"name": names[tag], "tag": tag, "points": 1, "rank": 1} for tag in winners),
                {"name": names[game["first"]], "tag": game["first"], "points": 0, "rank": 3},
            ],
            "rounds": [[game | {"result": 0}, bye]],
        }
        assert "finished after 1 round" in say("Bo", "show cup")
        say("Mod", "cancel cup")
        assert say("Bo", "list --json") == "[]\n"
