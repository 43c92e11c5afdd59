"""Runs `python make.py test` on a Windows Python, under Wine: `make test-windows`.

It needs wine, and micromamba to fetch that Python. Arguments go to pytest.
"""

import os
import shutil
import subprocess
import sys
from pathlib import Path

FOLDER = Path(sys.prefix, "wine")
PYTHON = FOLDER / "python"
ENVIRONMENT = {
    "WINEPREFIX": str(FOLDER / "prefix"),
    "WINEDEBUG": "-all",
    # Wine's own C library lacks functions that NumPy calls. The rest would open dialogs.
    "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree=;mshtml=;winedbg.exe=",
    "VENV": os.path.relpath(FOLDER / "venv"),
}


def fetch_python():
    create = ["micromamba", "create", "-qy", "-p", PYTHON, "--platform", "win-64"]
    # From 3.12, Python copies files with a call that Wine 8 lacks.
    subprocess.run([*create, "-c", "conda-forge", "python=3.11"], check=True)
    # micromamba makes this beside Lib, and to Windows the two are one name.
    shutil.rmtree(PYTHON / "lib", ignore_errors=True)


def main(arguments):
    if missing := [tool for tool in ("wine", "micromamba") if not shutil.which(tool)]:
        return f"Install {' and '.join(missing)} first."
    if not PYTHON.exists():
        fetch_python()
    command = ["wine", PYTHON / "python.exe", "make.py", "test", *arguments]
    # Through pipes, as Wine can't hand every kind of file to a program as a standard stream.
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, env=os.environ | ENVIRONMENT, **pipes) as wine:
        while output := wine.stdout.read1():
            os.write(sys.stdout.fileno(), output)
    return wine.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
