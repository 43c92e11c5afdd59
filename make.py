"""Sets up `.venv` and runs a job in it, on any system: `python make.py JOB [ARGUMENT...]`.

The arguments go to the job's last command, and the variable VENV names another folder.
"""

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / os.environ.get("VENV", ".venv")
BIN = VENV / ("Scripts" if sys.platform == "win32" else "bin")

# For each job, the extra of pyproject.toml that it needs, and its commands.
JOBS = {
    "play": ("", ["parlour"]),
    "test": ("dev", ["python -m pytest -q -n 2 --dist worksteal"]),
    "lint": (
        "dev",
        [
            "ruff check .",
            "ruff format --check .",
            "mypy --platform linux",
            "mypy --platform darwin --cache-dir .mypy_cache/darwin",
            "mypy --platform win32 --cache-dir .mypy_cache/win32",
            "lint-imports",
        ],
    ),
    "bench": ("dev", ["python -m tests.bench"]),
    "screenshots": ("dev", ["python -m tests.screenshots"]),
    "check-wheels": ("platforms", ["python -m tests.platforms.wheels"]),
    "test-versions": ("platforms", ["python -m tests.platforms.versions"]),
    "test-windows": ("platforms", ["python -m tests.platforms.wine"]),
}


def run(program, *words):
    """Ends this script too if the program fails."""
    status = subprocess.call([str(BIN / program), *words], cwd=ROOT)
    if status:
        sys.exit(status)


def set_up(extra):
    done = VENV / f".{extra or 'play'}"
    if done.exists() and done.stat().st_mtime >= (ROOT / "pyproject.toml").stat().st_mtime:
        return
    print(f"Installing Parlour into {VENV}. This takes a minute, once.", file=sys.stderr)
    if not any(BIN.glob("pip*")):
        run(sys.executable, "-m", "venv", str(VENV))
    run("python", "-m", "pip", "install", "-q", "-e", f".[{extra}]" if extra else ".")
    run("python", "-m", "compileall", "-q", "core", "tui")
    for stamp in (done, VENV / ".play"):
        stamp.touch()


def main(job="", *arguments):
    if sys.version_info < (3, 11):  # noqa: UP036 (This script is run by whatever Python there is.)
        sys.exit("Parlour needs Python 3.11 or later. Try: python3.12 make.py " + job)
    if job not in JOBS:
        sys.exit(f"Name a job: python make.py {'|'.join(JOBS)}")
    # Ctrl+C reaches the command too, which ends in its own way.
    signal.signal(signal.SIGINT, lambda *_: None)
    extra, (*first, last) = JOBS[job]
    set_up(extra)
    if job == "test" and sys.platform == "win32":
        os.environ["PYTHONUTF8"] = "1"
    for command in first:
        run(*command.split())
    run(*last.split(), *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
