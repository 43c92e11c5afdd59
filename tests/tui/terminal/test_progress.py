from types import SimpleNamespace

from core.workers.thinking import Progress
from tui.terminal import progress


def test_a_log_is_told_now_and_then_how_long_the_stage_has_left(monkeypatch, capsys):
    clock = SimpleNamespace(now=0, monotonic=lambda: clock.now)
    monkeypatch.setattr(progress, "time", clock)
    steps = {100: 0, 101: 0.5, 110: 0.001, 160: 0.1, 170: 0.2, 280: 0.9, 400: 1}
    with progress.progress_bar("Playing", logged=True) as report:
        for clock.now, fraction in steps.items():
            report(Progress("Playing", fraction))
    assert capsys.readouterr().err == "Playing, about 9 min left.\nPlaying, about 20 s left.\n"
