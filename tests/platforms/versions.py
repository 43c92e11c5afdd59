"""Runs the tests at both ends of what pyproject.toml allows: `make test-versions`.

uv finds each Python on the PATH, or else downloads it. Arguments go to pytest.
"""

import subprocess
import sys
from pathlib import Path

from tests.platforms.wheels import PYTHONS

ENDS = {"lowest-direct": PYTHONS[0], "highest": PYTHONS[-1]}


def uv(*words):
    subprocess.run([sys.executable, "-m", "uv", "-q", *words], check=True)


def main(arguments):
    failed = []
    for resolution, python in ENDS.items():
        print(f"== Python {python}, with the {resolution} versions", flush=True)
        venv = Path(sys.prefix, resolution)
        uv("venv", "--clear", "--python", python, venv)
        uv("pip", "install", "--python", venv, "--resolution", resolution, "-e", ".[dev]")
        pytest = venv / Path(sys.executable).parent.name / "pytest"
        if subprocess.call([pytest, "-q", "-n", "2", "--dist", "worksteal", *arguments]):
            failed.append(python)
    return f"Failed on Python {' and '.join(failed)}." if failed else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
