import importlib.util
import sys

import numba
import platformdirs
import pytest

SOURCE = """
import numba
from imbexplorer.core.compiling import compiled

@compiled(numba.int64)
def double(number):
    return 2 * number
"""


@pytest.fixture
def load(tmp_path, monkeypatch):
    """Imports a compiled function afresh, as a new process would. The user's cache folder is `tmp_path / "cache"`."""
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(platformdirs, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    (tmp_path / "loops.py").write_text(SOURCE)

    def load():
        spec = importlib.util.spec_from_file_location("loops", tmp_path / "loops.py")
        module = importlib.util.module_from_spec(spec)
        monkeypatch.setitem(sys.modules, "loops", module)
        spec.loader.exec_module(module)
        assert module.double(21) == 42
        return "from the cache" if module.double.stats.cache_hits else "compiled"

    return load


def test_code_is_cached_in_the_users_folder(load, tmp_path):
    assert [load(), load()] == ["compiled", "from the cache"]
    assert {path.relative_to(tmp_path).parts[0] for path in tmp_path.rglob("*.nb[ci]")} == {"cache"}
    assert numba.config.CACHE_DIR == ""


@pytest.mark.parametrize("suffix", ["nbi", "nbc"])
@pytest.mark.parametrize(
    "damage", [lambda data: b"", lambda data: data[:100], lambda data: data[:600] + bytes(400) + data[1000:]]
)
def test_a_damaged_cache_is_replaced(load, tmp_path, suffix, damage):
    load()
    (path,) = tmp_path.rglob(f"*.{suffix}")
    path.write_bytes(damage(path.read_bytes()))
    assert [load(), load()] == ["compiled", "from the cache"]


def test_code_runs_where_no_cache_folder_can_be_made(load, tmp_path):
    (tmp_path / "cache").touch()
    assert load() == "compiled"
    assert not list(tmp_path.rglob("*.nb[ci]"))
