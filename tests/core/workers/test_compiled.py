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
before, total = ENGINE.is_compiled(), ENGINE.load().total
print(before, total(3), ENGINE.is_compiled(), total.stats.cache_hits.total())
"""
COLD, WARM = "False 16 True 0\n", "True 16 True 1\n"


@pytest.fixture
def load(tmp_path):
    (tmp_path / "toy/engine").mkdir(parents=True)
    (tmp_path / "toy/__init__.py").touch()
    (tmp_path / "toy/spec.py").write_text(SPEC)
    (tmp_path / "toy/engine/__init__.py").write_text(ENGINE)
    (tmp_path / "toy/engine/size.py").write_text("SIZE = 10")

    def in_a_new_process(cache=tmp_path / "cache", program=LOAD, **more):
        env = {**os.environ, "XDG_CACHE_HOME": str(cache), "TMPDIR": str(tmp_path), **more}
        return subprocess.check_output(
            [sys.executable, "-c", program], cwd=tmp_path, env=env, text=True
        )

    return in_a_new_process


def test_the_cache_is_used_until_a_source_changes(load, tmp_path):
    assert (load(), load()) == (COLD, WARM)
    (tmp_path / "toy/engine/size.py").write_text("SIZE = 100")
    assert load() == "False 106 True 0\n"


def test_damage_is_noticed_though_the_size_is_the_same(load, tmp_path):
    def zero_a_stretch(pattern):
        (path,) = (tmp_path / "cache").rglob(pattern)
        data = bytearray(path.read_bytes())
        start, end = len(data) // 20, len(data) // 3
        data[start:end] = bytes(end - start)
        path.write_bytes(data)

    load()
    for pattern in ("*.nbc", "*.nbi"):
        zero_a_stretch(pattern)
        assert load() == COLD
    zero_a_stretch("*.nbc")
    assert load(program="from toy.engine import total; print(total(3))") == "16\n"
    assert load() == WARM


def test_a_compile_that_was_cut_short_goes_on_where_it_stopped(load):
    load(program="import toy.engine")
    assert load() == "False 16 True 1\n"


def test_each_processor_has_a_cache_of_its_own(load):
    other = "import core.system as s; s.processor = lambda: 'another'" + LOAD
    assert [load(), load(program=other), load(NUMBA_CPU_NAME="generic")] == [COLD] * 3
    assert [load(), load(program=other)] == [WARM] * 2


def test_with_no_writable_home_a_temporary_folder_is_used(load, tmp_path):
    assert load(cache=tmp_path / "toy/spec.py") == COLD
    assert list(tmp_path.glob("parlour*/engines/toy-*/ready"))
