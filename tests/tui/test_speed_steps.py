from tests.bench import speed_steps as steps
from tui.cli.commands import COMMANDS
from tui.club.commands import usage


def names(commands):
    return {command.words.split(" ")[0] for command in commands}


def test_the_benchmark_times_every_command():
    assert set(COMMANDS) - names(steps.COMMANDS) - set(steps.LAUNCHES) == set()


def test_the_benchmark_times_every_command_over_ssh():
    offered = {line.split()[0] for line in usage() if line.startswith("  ")}
    assert "top" in offered
    assert offered - names(steps.SSH_COMMANDS) == set()
