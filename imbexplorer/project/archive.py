"""Tables inside the archive."""

import zipfile
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

_LARGEST_EXPANSION = 1 << 30  # Tables are stored as they are, so only the manifest ever expands.


def write_table(archive: zipfile.ZipFile, name: str, columns: Mapping[str, Any]) -> str:
    member = f"{name}.parquet"
    table = pa.table(dict(columns))
    repetitive = [field.name for field in table.schema if not pa.types.is_floating(field.type)]
    with archive.open(member, "w", force_zip64=True) as stream:
        pq.write_table(table, stream, use_dictionary=repetitive, write_statistics=False)
    return member


def read_table(archive: zipfile.ZipFile, member: str) -> pa.Table:
    return pq.ParquetFile(pa.BufferReader(read_member(archive, member))).read()


def read_member(archive: zipfile.ZipFile, member: str) -> bytearray:
    """A member's bytes, checked against its checksum."""
    info = archive.getinfo(member)
    if info.file_size - info.compress_size > _LARGEST_EXPANSION:
        raise ValueError(f"{member} expands beyond any real project")
    content = bytearray()
    with archive.open(info) as stream:
        while piece := stream.read(1 << 22):  # In pieces, so that the window's thread keeps running.
            content += piece
    return content
