"""The private names of asyncssh that hosting relies on. Each has a test."""

from collections.abc import Callable, Iterable

from asyncssh import SSHServerChannel, SSHServerConnection


class _FixedKeys(dict[bytes, bytes]):
    def __setitem__(self, key: bytes, value: bytes) -> None:
        if key in self:
            super().__setitem__(key, value)


def keep_only(channel: SSHServerChannel[bytes], variables: Iterable[str]) -> None:
    """asyncssh would keep every environment variable that a client cares to send."""
    channel._env = _FixedKeys({name.encode(): b"" for name in variables})


def unsent_bytes(connection: SSHServerConnection) -> int:
    """What waits to be sent. A client can advertise a huge window, and then read nothing."""
    transport = connection._transport
    return transport.get_write_buffer_size() if transport else 0


def screen_input(connection: SSHServerConnection, admits: Callable[[int], bool]) -> None:
    """Ask about the size of whatever arrives, keys or not, before any work is spent on it."""
    receive = connection.data_received
    vars(connection)["data_received"] = lambda data: admits(len(data)) and receive(data)
