"""Who an authorized_keys line admits. OpenSSH 9.2's sshd admits each line of ADMITTED too."""

import asyncssh
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from core.model.game import Refusal
from tui.ssh.keys import AuthorizedKeys

KEY, OTHER = (asyncssh.generate_private_key("ssh-ed25519").convert_to_public() for _ in range(2))

ADMITTED = [
    "KEY",
    'KEY form="a comment" ssh-rsa',
    "  restrict,pty\tKEY Zoë",
    "No-X11-Forwarding,no-port-forwarding KEY",
    'FROM="127.0.0.0/8,!10.*" KEY',
    'from="example.org,127.0.0.?" KEY',
    'expiry-time="20991231" KEY',
    r'environment="A=x \" y,z",permitopen="db:5432",permitlisten="8080",tunnel="0" KEY',
    'from="10.0.0.1" KEY\nKEY',
]
REFUSED = [
    "@revoked KEY",
    "@cert-authority KEY",
    "cert-authority KEY",
    'form="10.9.9.9" KEY',
    "no-ptty KEY",
    "no-restrict KEY",
    'pty="yes" KEY',
    "Ada KEY",
    "\uff03 KEY",
    "restrict no-pty KEY",
    'from="10.9.9.9" KEY',
    'From="10.9.9.9" KEY',
    "from=127.0.0.1 KEY",
    "from KEY",
    'from="" KEY',
    'from="127.0.0.1 KEY',
    'from="127.0.0.1,,10.0.0.1" KEY',
    'from="127.0.0.1",from="127.0.0.1" KEY',
    'from="*,!127.0.0.0/8" KEY',
    'from="*,!127.1" KEY',
    'from="127.0.0.1/8" KEY',
    'from="127.0.0.0/255.0.0.0" KEY',
    'expiry-time="20200101" KEY',
    'expiry-time="20991231",expiry-time="202001010000Z" KEY',
    'expiry-time="2099-12-31" KEY',
    'expiry-time="2099" KEY',
    'principals="ada" KEY',
    'environment="A" KEY',
    'permitopen="db" KEY',
    'permitopen="db:70000" KEY',
    'tunnel="x" KEY',
]
STRICTER_THAN_SSHD = [
    "KEY\n@revoked KEY",
    'command="backup" KEY',
    "verify-required KEY",
    'from="*,!*.example.org" KEY',
]


def written(key):
    return key.export_public_key().decode().strip()


def admits(folder, lines, key=KEY):
    text = f"{written(OTHER)}\n{lines.replace('KEY', written(key))}\n"
    (folder / "keys").write_text(text, encoding="utf-8")
    return AuthorizedKeys(folder / "keys").admit(key, "127.0.0.1")


@pytest.mark.parametrize("lines", ADMITTED + REFUSED + STRICTER_THAN_SSHD)
def test_nobody_is_admitted_whom_sshd_would_refuse(tmp_path, lines):
    assert admits(tmp_path, lines) == (lines in ADMITTED)


def test_rsa_needs_1024_bits(tmp_path):
    for bits in (768, 2048):
        public = rsa.RSAPublicNumbers(65537, (1 << bits) - 1).public_key()
        line = public.public_bytes(
            serialization.Encoding.OpenSSH, serialization.PublicFormat.OpenSSH
        )
        assert admits(tmp_path, "KEY", asyncssh.import_public_key(line)) == (bits > 1024)


def test_the_host_is_told_why_a_line_is_skipped(tmp_path, caplog):
    admits(tmp_path, 'form="10.9.9.9" KEY')
    assert "Line 2 is skipped" in caplog.text and "form=" in caplog.text
    (tmp_path / "keys").write_text(f'command="backup" {written(KEY)}')
    with pytest.raises(Refusal, match="Line 1 is skipped: Parlour can't honor command"):
        AuthorizedKeys(tmp_path / "keys")
