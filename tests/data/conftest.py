import pytest

from imbexplorer.data.io.reading import read


@pytest.fixture
def file(tmp_path):
    """`file(text or bytes, name)` writes it and gives its path."""

    def file(content, name="d.csv"):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return file


@pytest.fixture
def opened(file):
    return lambda content, name="d.csv", **overrides: read(file(content, name), **overrides)
