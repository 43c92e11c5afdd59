"""Checks that a plain install compiles nothing, on each system and Python: `make check-wheels`.

An installer takes the newest version that is allowed, wheel or no wheel. So the versions are
chosen freely first, and only then is each of them required to have a wheel.
"""

import subprocess
import sys

PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
SYSTEMS = {
    "x86_64-manylinux_2_28": PYTHONS,
    "aarch64-manylinux_2_28": PYTHONS,
    "x86_64-pc-windows-msvc": PYTHONS,
    "aarch64-apple-darwin": PYTHONS,
    "x86_64-apple-darwin": PYTHONS[:3],
}


def resolve(system, python, source, *flags, given=""):
    command = [sys.executable, "-m", "uv", "pip", "compile", "-q", "--no-header", "--no-annotate"]
    command += ["--python-platform", system, "--python-version", python, source, *flags]
    return subprocess.run(command, input=given, capture_output=True, text=True)


def main():
    failures = 0
    for system, pythons in SYSTEMS.items():
        for python in pythons:
            found = resolve(system, python, "pyproject.toml")
            if not found.returncode:
                found = resolve(system, python, "-", "--only-binary", ":all:", given=found.stdout)
            finding = found.stderr if found.returncode else f"{len(found.stdout.split())} wheels"
            print(f"{system:24} {python}  {finding}", flush=True)
            failures += bool(found.returncode)
    return failures


if __name__ == "__main__":
    sys.exit(main())
