"""Runs every benchmark in this folder, each in a process of its own: `make bench`."""

import subprocess
import sys
from pathlib import Path

failed = []
for path in sorted(Path(__file__).parent.glob("[a-z]*.py")):
    if '__name__ == "__main__"' in path.read_text():
        print(f"\n== {path.stem}", flush=True)
        if subprocess.run([sys.executable, "-m", f"tests.bench.{path.stem}"]).returncode:
            failed.append(path.stem)
sys.exit(f"Failed: {', '.join(failed)}" if failed else 0)
