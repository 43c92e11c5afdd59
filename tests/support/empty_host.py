"""The baseline of the SSH benchmark: an empty Textual app for each visitor, counting keys.

It is served through the same SSH settings and driver as Parlour.
"""

import asyncio
from functools import partial

import asyncssh
from textual.app import App
from textual.widgets import Static

from tui.ssh.server import listen
from tui.ssh.terminal import RemoteDriver, RemoteTerminal
from tui.terminal import internals
from tui.terminal.reader import InputReader


class EmptyApp(App):
    keys = 0

    def compose(self):
        yield Static("0 keys so far")

    def on_key(self):
        self.keys += 1
        self.query_one(Static).update(f"{self.keys} keys so far", layout=False)


class Visit(asyncssh.SSHServerSession):
    def connection_made(self, channel):
        self.app = EmptyApp(partial(RemoteDriver, RemoteTerminal(channel)))
        self.reader = InputReader(self.app.post_message)

    def exec_requested(self, command):
        return True

    def session_started(self):
        self.task = asyncio.create_task(self.app.run_async(size=(80, 24)))

    def data_received(self, data, datatype):
        self.reader.feed(data)

    def connection_lost(self, error):
        self.app.exit()


class Connection(asyncssh.SSHServer):
    def public_key_auth_supported(self):
        return True

    def validate_public_key(self, username, key):
        return True

    def session_requested(self):
        return Visit()


async def serve():
    internals.leave_standard_streams_alone()
    listener = await listen(
        "127.0.0.1", 0, asyncssh.generate_private_key("ssh-ed25519"), Connection
    )
    print(f"ssh -p {listener.get_port()} 127.0.0.1", flush=True)
    await listener.wait_closed()
