"""Tables inside the archive."""

import zipfile
from collections.abc import Mapping
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from ..core.archives import ArchiveReader, LimitError
from ..data.formats import ReadError, check_shape

BYTES_PER_ENTRY = 4096  # Memory to allow for each edit, note, data set or method that the manifest lists.
_BYTES_PER_ROW = 16  # For the indexes and counts that every row gets, however narrow.
_SAFE_EXPANSION = 100  # Half the limit for an archive. Tables without dictionaries never reach it.
_EXTRA_COLUMNS = 2  # A data set's weights and former class.


def write_table(archive: zipfile.ZipFile, name: str, columns: Mapping[str, Any]) -> str:
    member = f"{name}.parquet"
    table = pa.table(dict(columns))
    content = _parquet(table, [field.name for field in table.schema if not pa.types.is_floating(field.type)])
    if table.nbytes + _BYTES_PER_ROW * len(table) > _SAFE_EXPANSION * content.size:  # It must open again.
        content = _parquet(table, [])
    with archive.open(member, "w", force_zip64=True) as stream:
        stream.write(content)
    return member


def _parquet(table: pa.Table, with_dictionary: list[str]) -> pa.Buffer:
    stream = pa.BufferOutputStream()
    pq.write_table(table, stream, compression="snappy", use_dictionary=with_dictionary, write_statistics=False)
    return stream.getvalue()


def read_table(archive: ArchiveReader, member: str) -> pa.Table:
    """Each size that the table claims is checked before it costs memory."""
    content = pa.py_buffer(archive.read(member))
    file = pq.ParquetFile(content)
    fields, rows = list(file.schema_arrow), _most_rows(file.metadata, content.size)
    try:
        check_shape(rows, len(fields) - _EXTRA_COLUMNS)
    except ReadError as error:
        raise LimitError(str(error)) from None
    archive.reserve(rows * (_BYTES_PER_ROW + sum(map(_width, fields))))
    texts = [place for place, field in enumerate(fields) if _is_text(field)]
    table = pq.ParquetFile(content, read_dictionary=texts).read()  # So one long text on many rows is held once.
    for place in texts:
        for chunk in table.column(place).chunks:
            archive.reserve(pc.sum(pc.binary_length(chunk.dictionary).take(chunk.indices)).as_py() or 0)
        plain = [chunk.dictionary.cast(pa.large_string()).take(chunk.indices) for chunk in table.column(place).chunks]
        table = table.set_column(place, fields[place].name, pa.chunked_array(plain, pa.large_string()))
    return table


def _most_rows(facts: pq.FileMetaData, size: int) -> int:
    """The largest of the row counts that a file states in three places."""
    rows = packed = 0
    for group in map(facts.row_group, range(facts.num_row_groups)):
        chunks = list(map(group.column, range(group.num_columns)))
        if any(chunk.compression != "SNAPPY" for chunk in chunks):  # Others unpack to any size, whatever they state.
            raise ValueError("a table is packed by an unknown method")
        rows += max(0, group.num_rows, *(chunk.num_values for chunk in chunks))
        packed += sum(abs(chunk.total_compressed_size) for chunk in chunks)
    if packed > size:
        raise ValueError("the columns of a table overlap")
    return max(rows, int(facts.num_rows))


def _is_text(field: pa.Field) -> bool:
    return field.type in (pa.string(), pa.large_string())


def _width(field: pa.Field) -> int:
    """Bytes per value, apart from the letters of a text."""
    if _is_text(field):
        return 8
    if not pa.types.is_primitive(field.type):
        raise ValueError(f"column {field.name} is of an unknown type")
    return max(1, int(field.type.bit_width) // 8)
