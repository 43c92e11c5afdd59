"""A visitor is the key that they proved they hold."""

import re
import shutil
import stat
import subprocess

import asyncssh
import pytest

from core.model.game import Refusal
from tests.support.hosting import Server, wait_for
from tests.support.terminal import run
from tui.ssh.keys import AuthorizedKeys, host_key


def test_name_settings_and_games_follow_the_key_not_the_login(server):
    ada = server.visit("ada", "omok --white Bob")
    ada.until("quit")
    ada.press("8,8", "enter", "ctrl+t", "escape", "tab", "right", "enter", "computer", "enter")
    ada.until("That name is reserved")
    ada.press(*["backspace"] * 8, "에이다 [b]", "enter")
    ada.until(lambda text: re.search(r"에이다 \[b\] #\w{4} +you", text))
    felt = ada.screen.buffer[1][0].bg
    again = server.visit("someone-else", key="ada")
    again.until("Continue")
    assert "에이다 [b]" in again.text
    assert again.screen.buffer[1][0].bg == felt
    stranger = server.visit("ada", key="stranger")
    stranger.until("History")
    assert "Continue" not in stranger.text
    assert stranger.screen.buffer[1][0].bg != felt


def test_a_key_that_is_offered_but_not_proved_is_a_guest(server, tmp_path):
    owner = server.visit("owner", "omok --room mine")
    owner.until("Waiting")
    public_half = shutil.copy(f"{server.key('owner')}.pub", tmp_path)
    flags = ["-v", "-E", tmp_path / "client.log"]
    impostor = server.visit("owner", "resume", key=tmp_path / public_half, flags=flags)
    assert impostor.wait() == 1
    assert "Server accepts key" in (tmp_path / "client.log").read_text()
    assert b"Without an SSH key" in impostor.output


def test_guests_share_nothing(server):
    first = server.visit("guest", "omok --white Bob", key=None)
    first.press("8,8", "enter")
    first.until("Bob to move")
    assert server.visit("guest", "resume", key=None).wait() == 1


def test_arrivals_and_departures_get_a_line_each(server):
    visitor = server.visit("logged")
    visitor.press("q")
    assert visitor.wait() == 0
    assert visitor.is_restored()
    fingerprint = asyncssh.read_public_key(f"{server.key('logged')}.pub").get_fingerprint()
    arrival, departure = (line for line in server.log.splitlines() if fingerprint in line)
    assert arrival.endswith("127.0.0.1) arrives")
    assert "leaves after" in departure


def test_the_host_key_is_private_and_its_fingerprint_is_printed(server):
    path = server.folder / "data/parlour/ssh_host_ed25519_key"
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    assert subprocess.check_output(["ssh-keygen", "-lf", path], text=True).split()[1] in server.log


def test_a_damaged_host_key_is_never_replaced(tmp_path):
    (tmp_path / "key").write_text("half a key")
    with pytest.raises(Refusal, match="not a private key"):
        host_key(tmp_path / "key")
    assert (tmp_path / "key").read_text() == "half a key"


def test_a_private_parlour_lets_in_only_listed_keys(server, tmp_path):
    listed = tmp_path / "friends"
    shutil.copy(f"{server.key('friend')}.pub", listed)
    with Server(tmp_path, "--authorized-keys", listed) as private:
        private.visit("friend", key=server.key("friend")).until("Lobby")
        for key in ("stranger", None, listed):
            refused = private.visit("friend", key=key)
            assert refused.wait() == 255
            assert b"this parlour is private" in refused.output
        shutil.copy(f"{private.key('stranger')}.pub", listed)
        private.visit("stranger").until("Lobby")
        assert private.visit("friend", key=server.key("friend")).wait() == 255
        listed.unlink()
        assert private.visit("stranger").wait() == 255
        wait_for(lambda: "Nobody can come in" in private.log)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_authorized_keys_are_read_as_people_save_them(tmp_path, encoding):
    keys = [asyncssh.generate_private_key("ssh-ed25519").convert_to_public() for _ in range(4)]
    here, far, off, _ = (key.export_public_key().decode().strip() for key in keys)
    text = f'{here} Zoë\r\n\r\nnonsense\r\n from="10.*"\t{far}\r\n# {off}'
    (tmp_path / "keys").write_bytes(text.encode(encoding))
    invited = AuthorizedKeys(tmp_path / "keys")
    assert [invited.admit(key, "127.0.0.1") for key in keys] == [True, False, False, False]
    assert invited.admit(keys[1], "10.0.0.1")


def test_a_server_that_cannot_start_says_why_in_one_line(server, tmp_path):
    (tmp_path / "empty").write_text("# nobody\n")
    for flags, cause in [
        (("--port", server.port), "address already in use"),
        (("--port", 0, "--authorized-keys", tmp_path / "empty"), "holds no public key"),
        (("--port", 0, "--authorized-keys", tmp_path / "absent"), "No such file"),
    ]:
        result = run("serve", *flags)
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert cause in result.stderr
