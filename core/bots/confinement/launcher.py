"""Confines its own process, and then becomes a command.

    python launcher.py ABI PATH... --list PATH... --write PATH... --run WORD...

The first paths can be read and run. Landlock, at that ABI, closes all other files, and seccomp
closes the network and what Landlock doesn't cover. Whatever the command starts inherits both.
This runs before every bot, so it imports little.
"""

import ctypes
import errno
import os
import select
import stat
import struct
import sys

assert sys.platform == "linux"

# Each system call's number on x86-64 and on 64-bit Arm, which lacks the oldest calls.
Numbers = dict[str, tuple[int, int | None]]
FORBIDDEN: Numbers = {
    # Changes to a file that Landlock doesn't see, or sees only on later kernels.
    "truncate": (76, 45),
    "chmod": (90, None),
    "fchmod": (91, 52),
    "fchmodat": (268, 53),
    "chown": (92, None),
    "fchown": (93, 55),
    "lchown": (94, None),
    "fchownat": (260, 54),
    "utime": (132, None),
    "utimes": (235, None),
    "futimesat": (261, None),
    "utimensat": (280, 88),
    "setxattr": (188, 5),
    "lsetxattr": (189, 6),
    "fsetxattr": (190, 7),
    "removexattr": (197, 14),
    "lremovexattr": (198, 15),
    "fremovexattr": (199, 16),
    # Ways to learn about files, or about the machine, without opening anything.
    "getxattr": (191, 8),
    "lgetxattr": (192, 9),
    "inotify_init": (253, None),
    "inotify_init1": (294, 26),
    "fanotify_init": (300, 262),
    "syslog": (103, 116),
    "bpf": (321, 280),
    "perf_event_open": (298, 241),
    # Other processes, and what they share: memory, semaphores, queues and keys.
    "ptrace": (101, 117),
    "process_vm_readv": (310, 270),
    "process_vm_writev": (311, 271),
    "ioprio_set": (251, 30),
    "shmget": (29, 194),
    "shmat": (30, 196),
    "shmctl": (31, 195),
    "semget": (64, 190),
    "semop": (65, 193),
    "semtimedop": (220, 192),
    "semctl": (66, 191),
    "msgget": (68, 186),
    "msgsnd": (69, 189),
    "msgrcv": (70, 188),
    "msgctl": (71, 187),
    "mq_open": (240, 180),
    "mq_unlink": (241, 181),
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "unshare": (272, 97),
    "setns": (308, 268),
}
# These could get around the checks below. Libraries do without them on an older kernel.
ABSENT: Numbers = {
    "io_uring_setup": (425, 425),
    "pidfd_send_signal": (424, 424),
    "openat2": (437, 437),
}
# These succeed and do nothing, so all that a bot starts stays in its group and on its cores.
IGNORED: Numbers = {"setsid": (112, 157), "setpgid": (109, 154), "sched_setaffinity": (203, 122)}
# The first argument of each of these is a process, and 0 means the caller.
ON_ITSELF_ONLY: Numbers = {
    "prlimit64": (302, 261),
    "sched_setparam": (142, 118),
    "sched_setscheduler": (144, 119),
    "sched_setattr": (314, 274),
}
SIGNALS: Numbers = {
    "kill": (62, 129),
    "tkill": (200, 130),
    "tgkill": (234, 131),
    "rt_sigqueueinfo": (129, 138),
    "rt_tgsigqueueinfo": (297, 240),
}
OTHERS: Numbers = {
    "open": (2, None),
    "openat": (257, 56),
    "ioctl": (16, 29),
    "fcntl": (72, 25),
    "socket": (41, 198),
    "socketpair": (53, 199),
    "setpriority": (141, 140),
    "fallocate": (285, 47),
    "rt_sigaction": (13, 134),
    "capset": (126, 91),
    "prctl": (157, 167),
    "seccomp": (317, 277),
    "pidfd_open": (434, 434),
    "landlock_create_ruleset": (444, 444),
    "landlock_add_rule": (445, 445),
    "landlock_restrict_self": (446, 446),
}
CALLS = FORBIDDEN | ABSENT | IGNORED | ON_ITSELF_ONLY | SIGNALS | OTHERS
NEWEST_CALL = 450
"""Calls that are newer than this are refused as unknown, since nobody here has judged them."""
AUDIT_ARCHES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}

# Landlock's rights on files, and the ABI that each came with.
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_DIR = 1, 2, 4, 8
_MAKE_DEVICES, _TRUNCATE = 1 << 6 | 1 << 11, 1 << 14
_RIGHTS_SINCE = {1: (1 << 13) - 1, 2: 1 << 13, 3: _TRUNCATE, 9: 1 << 16}
_FILE_RIGHTS = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SIGNALS_AND_ABSTRACT_SOCKETS = 0b11
SIGNALS_ABI, UNIX_SOCKETS_ABI = 6, 9

# Classic BPF: its operations, where a call's facts are, and seccomp's verdicts.
_LOAD, _AND, _IF_EQUAL, _IF_ABOVE, _RETURN = 0x20, 0x54, 0x15, 0x25, 0x06
_NUMBER, _ARCH, _ARGUMENTS = 0, 4, 16
_ALLOW, _ERRNO, _NOTIFY = 0x7FFF0000, 0x50000, 0x7FC00000
_DENY = _ERRNO | errno.EPERM
_AF_UNIX, _SOCK_STREAM, _SOCKET_KIND = 1, 1, 0xF
_F_SETOWN, _F_SETOWN_EX = 8, 15
_IOCTL_FAMILY, _TERMINAL_IOCTLS = 0xFF00, 0x5400

_SET_NO_NEW_PRIVS, _CAPABILITIES_V3, _CAP_DAC_OVERRIDE = 38, 0x20080522, 1 << 1
_SET_CHILD_SUBREAPER, _SIGCHLD = 36, 17
_SET_FILTER, _NEW_LISTENER, _CONTINUE = 1, 8, 1
_RECEIVE_NOTICE, _SEND_VERDICT = 0xC0502100, 0xC0182101

_libc = ctypes.CDLL(None, use_errno=True)
_MACHINE = os.uname().machine


def number_of(name: str, machine: str = _MACHINE) -> int | None:
    return CALLS[name][list(AUDIT_ARCHES).index(machine)]


def _call(name: str, *arguments: int | bytes | ctypes.Array[ctypes.c_char]) -> int:
    words = [ctypes.c_long(each) if isinstance(each, int) else each for each in arguments]
    result: int = _libc.syscall(ctypes.c_long(number_of(name) or 0), *words)
    if result < 0:
        raise OSError(ctypes.get_errno(), f"{name}: {os.strerror(ctypes.get_errno())}")
    return result


def landlock_abi() -> int:
    """The kernel's version of Landlock, or 0 if it has none."""
    try:
        return _call("landlock_create_ruleset", 0, 0, 1)
    except OSError:
        return 0


def _close_files(abi: int, readable: list[str], listable: list[str], writable: list[str]) -> None:
    handled = sum(rights for since, rights in _RIGHTS_SINCE.items() if abi >= since)
    scopes = _SIGNALS_AND_ABSTRACT_SOCKETS if abi >= SIGNALS_ABI else 0
    attributes = struct.pack("QQQ", handled, 0, scopes)
    ruleset = _call("landlock_create_ruleset", attributes, len(attributes), 0)
    grants = (
        (readable, _EXECUTE | _READ_FILE | _READ_DIR),
        (listable, _READ_DIR),
        (writable, handled & ~_MAKE_DEVICES),
    )
    for paths, rights in grants:
        for path in filter(os.path.exists, paths):
            file = os.open(path, os.O_PATH)
            fitting = rights if stat.S_ISDIR(os.fstat(file).st_mode) else rights & _FILE_RIGHTS
            _call("landlock_add_rule", ruleset, 1, struct.pack("=Qi", fitting, file), 0)
            os.close(file)
    _call("landlock_restrict_self", ruleset, 0)


def _op(code: int, value: int, skip_if_true: int = 0, skip_if_false: int = 0) -> bytes:
    return struct.pack("HBBI", code, skip_if_true, skip_if_false, value)


def _when(argument: int, value: int, verdict: int, mask: int = 0xFFFFFFFF) -> list[bytes]:
    """Give `verdict` if the argument's masked bits equal `value`, and otherwise go on."""
    load = _op(_LOAD, _ARGUMENTS + 8 * argument)
    return [load, _op(_AND, mask), _op(_IF_EQUAL, value, 0, 1), _op(_RETURN, verdict)]


def _unless(argument: int, value: int, verdict: int, mask: int = 0xFFFFFFFF) -> list[bytes]:
    load = _op(_LOAD, _ARGUMENTS + 8 * argument)
    return [load, _op(_AND, mask), _op(_IF_EQUAL, value, 1, 0), _op(_RETURN, verdict)]


def _open_checks(flags: int) -> list[bytes]:
    """Landlock takes neither of these for writing: truncating as one reads, and access mode 3."""
    truncates = _when(flags, os.O_RDONLY | os.O_TRUNC, _DENY, os.O_ACCMODE | os.O_TRUNC)
    return truncates + _when(flags, os.O_ACCMODE, _DENY, os.O_ACCMODE)


def _sigchld_checks() -> list[bytes]:
    """A child whose end is ignored vanishes with its processor time, so SIGCHLD stays as it is."""
    checks = _unless(0, _SIGCHLD, _ALLOW)
    for half in (8, 12):  # Of the address of the new action, which is 0 if it is only asking.
        checks += [_op(_LOAD, _ARGUMENTS + half), _op(_IF_EQUAL, 0, 1, 0), _op(_RETURN, _ERRNO | 0)]
    return checks


def checks_for(abi: int) -> dict[str, list[bytes]]:
    """The instructions for each call. A call that gets to the end of its own is allowed."""
    only_unix = _unless(0, _AF_UNIX, _DENY)
    return {
        **{name: [_op(_RETURN, _DENY)] for name in FORBIDDEN},
        **{name: [_op(_RETURN, _ERRNO | errno.ENOSYS)] for name in ABSENT},
        **{name: [_op(_RETURN, _ERRNO | 0)] for name in IGNORED},
        **{name: _unless(0, 0, _DENY) for name in ON_ITSELF_ONLY},
        "setpriority": _unless(0, os.PRIO_PROCESS, _DENY) + _unless(1, 0, _DENY),
        "rt_sigaction": _sigchld_checks(),
        "prctl": _when(0, _SET_CHILD_SUBREAPER, _DENY),
        # It could fill the disk in an instant. The C library writes the bytes instead.
        "fallocate": [_op(_RETURN, _ERRNO | errno.EOPNOTSUPP)],
        "open": _open_checks(1),
        "openat": _open_checks(2),
        "ioctl": _unless(1, _TERMINAL_IOCTLS, _ERRNO | errno.ENOTTY, _IOCTL_FAMILY),
        # A file's owner is sent SIGIO, and could be any process.
        "fcntl": _when(1, _F_SETOWN, _DENY) + _when(1, _F_SETOWN_EX, _DENY),
        # An earlier Landlock can't keep a Unix socket from reaching ssh-agent or D-Bus.
        "socket": only_unix if abi >= UNIX_SOCKETS_ABI else [_op(_RETURN, _DENY)],
        # One of a pair of datagram sockets could still send to any address.
        "socketpair": only_unix + _unless(1, _SOCK_STREAM, _DENY, _SOCKET_KIND),
    }


def program(checks: dict[str, list[bytes]], machine: str = _MACHINE) -> bytes:
    """A seccomp filter. It refuses 32-bit calls too, as their numbers mean other things."""
    unknown, allow = _op(_RETURN, _ERRNO | errno.ENOSYS), _op(_RETURN, _ALLOW)
    ops = [_op(_LOAD, _ARCH), _op(_IF_EQUAL, AUDIT_ARCHES[machine], 1, 0), unknown]
    ops += [_op(_LOAD, _NUMBER), _op(_IF_ABOVE, NEWEST_CALL, 0, 1), unknown]
    for name, own in checks.items():
        if (number := number_of(name, machine)) is not None:
            ops += [_op(_IF_EQUAL, number, 0, len(own) + 1), *own, allow]
    return b"".join([*ops, allow])


def _install(checks: dict[str, list[bytes]], flags: int = 0) -> int:
    code = program(checks)
    held = ctypes.create_string_buffer(code)
    header = struct.pack("HP", len(code) // 8, ctypes.addressof(held))
    return _call("seccomp", _SET_FILTER, flags, header)


def _supervise_signals() -> None:
    """Leave a process outside the confinement, to judge each signal that the bot sends.

    A filter can't tell whose a process id is, and a pool has to signal its own workers.
    """
    try:
        notices = _install({name: [_op(_RETURN, _NOTIFY)] for name in SIGNALS}, _NEW_LISTENER)
    except OSError:
        return  # A process can have only one supervisor, and some containers have taken the place.
    bot = os.getpid()
    bots_end = _call("pidfd_open", bot, 0)
    if child := os.fork():
        os.waitpid(child, 0)
        return
    try:
        # A second fork keeps the supervisor from being the bot's child, which it could signal.
        if not os.fork():
            os.closerange(0, 3)
            while bots_end not in select.select([notices, bots_end], [], [])[0]:
                _judge_signal(notices, bot)
    finally:
        os._exit(0)


def _judge_signal(notices: int, bot: int) -> None:
    notice = ctypes.create_string_buffer(80)
    if _libc.ioctl(notices, ctypes.c_ulong(_RECEIVE_NOTICE), notice) == 0:
        key, target = struct.unpack_from("Q24xi", notice)
        refusal = _why_not_signal(target, bot)
        verdict = struct.pack("QqiI", key, 0, -refusal, 0 if refusal else _CONTINUE)
        _libc.ioctl(notices, ctypes.c_ulong(_SEND_VERDICT), verdict)


def _why_not_signal(target: int, bot: int) -> int:
    """An errno, or 0 if the target is the bot or descends from it."""
    while target > 1 and target != bot:
        try:
            with open(f"/proc/{target}/stat", "rb") as facts:  # noqa: PTH123 (slow to import)
                target = int(facts.read().rpartition(b")")[2].split()[1])
        except OSError:
            return errno.ESRCH
    return 0 if target == bot else errno.EPERM


def _drop_capabilities() -> None:
    """Root keeps only its way past file modes, as another user may own the Python that it runs."""
    kept = _CAP_DAC_OVERRIDE if os.geteuid() == 0 else 0
    header = ctypes.create_string_buffer(struct.pack("Ii", _CAPABILITIES_V3, 0))
    try:
        _call("capset", header, struct.pack("6I", kept, kept, 0, 0, 0, 0))
    except PermissionError:  # A container has taken that one away already.
        _call("capset", header, bytes(24))


def main(abi: str, *words: str) -> None:
    marks = [words.index(mark) for mark in ("--list", "--write", "--run")]
    readable, listable, writable, command = (
        list(words[start + 1 : end])
        for start, end in zip([-1, *marks], [*marks, None], strict=True)
    )
    _call("prctl", _SET_NO_NEW_PRIVS, 1, 0, 0, 0)
    if int(abi) < SIGNALS_ABI:
        _supervise_signals()
    # Orphans pass to the bot and not to init, so their processor time can still be read.
    _call("prctl", _SET_CHILD_SUBREAPER, 1, 0, 0, 0)
    _close_files(int(abi), readable, listable, writable)
    _drop_capabilities()
    _install(checks_for(int(abi)))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(*sys.argv[1:])
