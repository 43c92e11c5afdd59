import subprocess
import sys
import zipfile
from pathlib import Path

from tests.support.terminal import Terminal

ROOT = Path(__file__).parents[2]


def test_the_wheel_holds_everything_and_plays_outside_the_checkout(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    site = tmp_path / "site"
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)

    def files(root):
        found = (path for package in ("core", "tui") for path in (root / package).rglob("*.*"))
        return {path.relative_to(root) for path in found if "__pycache__" not in path.parts}

    assert files(site) == files(ROOT)
    launch = f"import tui.cli as c; assert c.__file__.startswith({str(site)!r}); c.main()"
    env = {"PYTHONPATH": site, "XDG_CACHE_HOME": tmp_path}
    with Terminal([sys.executable, "-P", "-c", launch], env=env, cwd=tmp_path) as terminal:
        terminal.until("Make five in a row")
        for keys, sign in (("1rrrr\r", "misplaced"), ("2\r", " 1. "), ("3\r", " 1. ")):
            terminal.press(keys)
            terminal.until(lambda text, sign=sign: sign in text and "Thinking" not in text)
            terminal.press("escape")
            terminal.until("Make five in a row")
        terminal.until("Continue")  # Not sooner, as a lucky guess ends the first game.
