"""A ZIP archive that holds one table."""

import lzma
import shutil
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from ..formats import ReadError, check_size, is_table_name, shown_list, suffix_of


@contextmanager
def unzipped(path: Path) -> Iterator[tuple[Path, str]]:
    """A temporary copy of the table, and its name in the archive."""
    with TemporaryDirectory(prefix="imbexplorer-") as folder:
        try:
            with zipfile.ZipFile(path) as archive:
                member = _only_table(archive)
                check_size(path.stat().st_size, member.file_size)  # zipfile reads no more than is declared.
                copy = Path(folder, "table" + suffix_of(Path(member.filename)))
                with archive.open(member) as packed, open(copy, "wb") as unpacked:
                    shutil.copyfileobj(packed, unpacked)
        except (zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, NotImplementedError) as error:
            raise ReadError(f"the ZIP archive cannot be unpacked ({error}).") from None
        yield copy, member.filename


def _only_table(archive: zipfile.ZipFile) -> zipfile.ZipInfo:
    files = [member for member in archive.infolist() if not member.is_dir()]
    tables = [member for member in files if is_table_name(Path(member.filename))]
    tables = [member for member in tables if not member.filename.lower().endswith(".txt")] or tables
    if len(tables) > 1:
        names = shown_list([member.filename for member in tables])
        raise ReadError(f"the ZIP archive holds several tables: {names}. Unpack it, and open one.")
    if not tables:
        names = shown_list([member.filename for member in files]) if files else "nothing"
        raise ReadError(f"the ZIP archive holds no table in a format that is read. It holds {names}.")
    if tables[0].flag_bits & 1:
        raise ReadError("the ZIP archive is protected by a password. Unpack it first.")
    if tables[0].filename.lower().endswith(".gz"):
        raise ReadError("the ZIP archive holds another archive. Unpack it first.")
    return tables[0]
