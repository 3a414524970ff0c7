import io
import zipfile

import pytest

from imbexplorer.core.archives import ArchiveReader, LimitError


def archive(content, method=zipfile.ZIP_DEFLATED):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", method) as packed:
        packed.writestr("member", content)
    return ArchiveReader(stream)


def test_a_member_is_read_whole():
    assert archive(b'{"a": [1, 2]}').read_json("member") == {"a": [1, 2]}


def test_reads_add_up():
    reader = archive(bytes(50 * 2**20))
    assert len(reader.read("member")) == len(reader.read("member")) == 50 * 2**20
    with pytest.raises(LimitError, match="200 times"):
        reader.read("member")


def test_json_counts_at_its_size_in_memory():
    with pytest.raises(LimitError):
        archive(b"[" + b"[]," * 2**20 + b"0]").read_json("member")


def test_packing_that_cannot_be_read_in_pieces_is_refused():
    with pytest.raises(ValueError, match="unknown method"):
        archive(b"text", zipfile.ZIP_BZIP2).read("member")
