import subprocess
import sys


def test_the_catalog_and_the_engines_front_load_nothing_heavy():
    program = "import sys, core.catalog, core.engines; print(*sys.modules)"
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    assert "core.games.omok.spec" in loaded
    assert not loaded & {"numba", "numpy", "psutil", "chardet", "core.games.omok.coach"}
