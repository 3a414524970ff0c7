import os

import pytest

from imbexplorer.core.errors import DataError
from imbexplorer.core.files import atomic_write


@pytest.fixture(params=["nameless", "named"], autouse=True)
def both_kinds_of_file_system(request, monkeypatch):
    if request.param == "named":
        monkeypatch.setattr(os, "O_TMPFILE", 0, raising=False)


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    path = tmp_path / "kept.txt"
    path.write_bytes(b"old")
    path.chmod(0o600)
    with pytest.raises(ZeroDivisionError), atomic_write(path) as stream:
        stream.write(b"half")
        stream.write(1 / 0)
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]
    with atomic_write(path) as stream:
        stream.write(b"new")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"new"]
    assert os.name == "nt" or path.stat().st_mode & 0o777 == 0o600


def test_an_absent_folder_is_named(tmp_path):
    with pytest.raises(DataError, match=r"Cannot write .*absent"), atomic_write(tmp_path / "absent" / "out.txt"):
        pass
