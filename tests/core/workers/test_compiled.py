"""The compile cache, tried on an engine small enough to compile at once."""

import os
import subprocess
import sys

import pytest

ENGINE = """
from core.workers.jit import kernel
from toy.engine.size import SIZE

@kernel("int64(int64)")
def total(n):
    return SIZE if n == 0 else n + total(n - 1)
"""
SPEC = """
from core.workers.compiled import Compiled

def _engine():
    from toy import engine
    return engine

ENGINE = Compiled(_engine)
"""
LOAD = """
from toy.spec import ENGINE
print(ENGINE.is_compiled(), ENGINE.load().total(3), ENGINE.is_compiled())
"""


@pytest.fixture
def load(tmp_path):
    (tmp_path / "toy/engine").mkdir(parents=True)
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/spec.py").write_text(SPEC)
    (tmp_path / "toy/engine/__init__.py").write_text(ENGINE)
    (tmp_path / "toy/engine/size.py").write_text("SIZE = 10")

    def in_a_new_process(cache=tmp_path / "cache"):
        env = {**os.environ, "XDG_CACHE_HOME": cache, "TMPDIR": tmp_path}
        return subprocess.check_output(
            [sys.executable, "-c", LOAD], cwd=tmp_path, env=env, text=True
        )

    return in_a_new_process


def test_the_cache_is_used_until_it_is_damaged_or_a_source_changes(load, tmp_path):
    assert (load(), load()) == ("False 16 True\n", "True 16 True\n")
    for path in (tmp_path / "cache").rglob("*.nbc"):
        path.write_bytes(path.read_bytes()[:500])
    assert load() == "False 16 True\n"
    (tmp_path / "toy/engine/size.py").write_text("SIZE = 100")
    assert load() == "False 106 True\n"


def test_with_no_writable_home_a_temporary_folder_is_used(load, tmp_path):
    assert load(cache=os.devnull) == "False 16 True\n"
    assert list(tmp_path.glob("parlour-*/engines/toy-*/ready"))
