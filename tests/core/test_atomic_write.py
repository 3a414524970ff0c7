import os
from pathlib import Path

import pytest

from imbexplorer.core.errors import DataError
from imbexplorer.core.files import atomic_write, why_unwritable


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


@pytest.mark.skipif(os.name != "nt", reason="only Windows protects an open file")
def test_a_file_that_another_program_holds_is_kept_and_explained(tmp_path):
    path = tmp_path / "итоги.xlsx"
    path.write_bytes(b"old")
    with open(path, "rb"):
        assert "open in another program, such as Excel" in why_unwritable(path)
        with pytest.raises(DataError, match="open in another program, such as Excel"), atomic_write(path) as stream:
            stream.write(b"new")
    assert why_unwritable(path) is None
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"old"]


def test_a_folder_that_only_claims_to_be_writable_is_noticed(tmp_path, monkeypatch):
    def deny(path):
        raise PermissionError(13, "Access is denied")

    assert why_unwritable(tmp_path / "out.csv") is None
    assert not list(tmp_path.iterdir())
    monkeypatch.setattr(Path, "touch", deny)
    assert why_unwritable(tmp_path / "out.csv") == "its folder is read-only"
