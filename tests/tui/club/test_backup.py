"""A parlour moves to another machine."""

import re
import subprocess

from tests.support.hosting import Server, take_turns
from tests.support.terminal import PARLOUR


def test_a_backup_made_while_serving_brings_back_the_host_key_and_the_game(compiled, tmp_path):
    backup = tmp_path / "club.zip"
    with Server(tmp_path / "old") as old:
        ada = old.visit("Ada", "omok --room tea")
        ada.until("tea")
        bo = old.visit("Bo", "omok --room tea")
        take_turns(ada, bo, ["8,8", "9,9", "10,10"])
        bo.until("Your move")
        subprocess.run([PARLOUR, "backup", backup], env=old.env, check=True)
    moved = old.env | {"XDG_DATA_HOME": tmp_path / "new" / "data"}
    subprocess.run([PARLOUR, "restore", backup], env=moved, check=True)
    with Server(tmp_path / "new") as new:
        assert re.search("Host key: .*", old.log)[0] in new.log
        assert [game["moves"] for game in new.games()] == [["8,8", "9,9", "10,10"]]
        new.visit("Bo", "resume", key=old.key("Bo")).until("Your move")
