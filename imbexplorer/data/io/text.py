"""A text file's content as UTF-8."""

import codecs
import gzip
import re
import zlib
from pathlib import Path
from typing import NamedTuple

import chardet

from ..formats import ReadError, check_size, shown

_BLOCK = 2**20
# What spreadsheets and editors save in. Big5 and cp1250 are left out: a few French or Spanish words pass for them.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "cp1251"]
_ENCODINGS += ["cp1253", "cp1254", "cp1255", "cp1256", "cp932", "gb18030", "cp949"]


class Text(NamedTuple):
    data: bytes
    encoding: str
    described: str

    def line_of(self, value: str) -> int | None:
        place = self.data.find(value.encode())
        return None if place < 0 else _line_at(self.data, place)


def read_text(path: Path, encoding: str | None, sibling: str = "utf-8") -> Text:
    """`sibling` is the encoding of a related file: two guessed code pages would spell one label in two ways."""
    raw = _unpacked(path)
    if encoding is None:
        encoding = _detect(raw)
        encoding = encoding if "utf" in encoding or "utf" in sibling else sibling
    try:
        "".encode(encoding)
    except (LookupError, ValueError):
        raise ReadError(f"there is no encoding {shown(encoding)}. Try utf-8, cp1252 or utf-16.") from None
    name = codecs.lookup(encoding).name
    data = raw if name == "utf-8" and raw.isascii() else _as_utf8(raw, name)
    data = data.removeprefix(codecs.BOM_UTF8).removesuffix(b"\x1a")
    if not re.search(rb"\S", data):
        raise ReadError("the file is empty.")
    if name.startswith("utf"):
        return Text(data, name, name.removesuffix("-sig").upper())
    word = _sample_word(data)
    return Text(data, name, f"{name} (as in {shown(word)})" if word else name)


def _unpacked(path: Path) -> bytes:
    packed = path.stat().st_size
    check_size(packed, packed)
    if path.suffix.lower() != ".gz":
        return path.read_bytes()
    blocks = []
    try:
        with gzip.open(path) as stream:
            while block := stream.read(_BLOCK):
                blocks.append(block)
                check_size(packed, len(blocks) * _BLOCK)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ReadError(f"the gzip archive is damaged ({error}).") from None
    return b"".join(blocks)


def _detect(raw: bytes) -> str:
    if raw.isascii() and b"\0" not in raw:  # Nothing to guess.
        return "utf-8"
    found = chardet.detect(raw, max_bytes=max(1, len(raw)), include_encodings=_ENCODINGS, no_match_encoding=None)
    if found["encoding"] is None:
        raise ReadError("it is not text in a known encoding. If it is text, name its encoding (--encoding).")
    return codecs.lookup(found["encoding"]).name


def _sample_word(data: bytes) -> str | None:
    first = re.search(rb"[\x80-\xff]", data)
    around = data[max(0, first.start() - 60) : first.start() + 60] if first else b""
    words = re.findall(r"[^\s,;|\"'{}]+", around.decode(errors="ignore"))
    return next((word for word in words if not word.isascii()), None)


def _as_utf8(raw: bytes, encoding: str) -> bytes:
    try:
        return raw.decode(encoding).encode()
    except UnicodeError as error:
        line = _line_at(raw, getattr(error, "start", 0))
        raise ReadError(f"this is not {encoding} text. Name the right encoding (--encoding).", line) from None


def _line_at(data: bytes, place: int) -> int:
    return 1 + max(data.count(b"\n", 0, place), data.count(b"\r", 0, place))
