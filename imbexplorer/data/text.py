"""A text file's content as UTF-8."""

import codecs
import gzip
import re
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from charset_normalizer import CharsetMatch, from_bytes

from .formats import ReadError, check_size, shown

_BLOCK = 2**20
_SAMPLE = 2**15
# What spreadsheets and editors save in, the likeliest first. Rare code pages would only win by accident.
_ENCODINGS = ["utf_8", "cp1252", "cp1250", "cp1251", "cp1254", "cp1253", "cp1255", "cp1256"]
_ENCODINGS += ["gb18030", "cp932", "cp949", "cp950", "cp874"]
_WIDE_ENCODINGS = ["utf_16", "utf_32", "utf_16_le", "utf_16_be"]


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
        return Text(data, name, name.upper())
    words = re.findall(r"[^\s,;|\"'{}]+", _telling_part(data).decode(errors="ignore"))
    word = next((word for word in words if not word.isascii()), None)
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


def _blocks(raw: bytes) -> Iterator[bytes]:
    return (raw[start : start + _BLOCK] for start in range(0, len(raw), _BLOCK))


def _detect(raw: bytes) -> str:
    wide = raw[:200].count(0) > len(raw[:200]) // 8 or raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    sample, likely = (raw[:_SAMPLE], _WIDE_ENCODINGS) if wide else (_telling_part(raw), _ENCODINGS)
    sample = sample if wide else (sample + b" ") * (1 + 60 // (len(sample) + 1))  # It misjudges a lone word.
    found = from_bytes(sample, cp_isolation=likely, threshold=0.2 if wide else 100, preemptive_behaviour=False)
    if not found:
        raise ReadError("it is not text in a known encoding. If it is text, name its encoding (--encoding).")

    def place(match: CharsetMatch) -> int:
        return min(likely.index(name) for name in match.could_be_from_charset if name in likely)

    def doubt(match: CharsetMatch) -> tuple[bool, float]:
        # Bytes are almost never valid UTF-8 by accident, and a few words say too little to outweigh what is common.
        return place(match) > 0, match.chaos - 0.3 * match.coherence + 0.02 * min(place(match), 3) + place(match) / 1000

    return likely[place(min(found, key=doubt))]


def _telling_part(raw: bytes) -> bytes:
    """The cells that are not ASCII: among columns of numbers they would carry no weight."""
    cells: dict[bytes, None] = {}
    for start in range(0, 0 if raw.isascii() else len(raw), _BLOCK):
        first, last = (raw.find(b"\n", edge) + 1 or len(raw) if edge else 0 for edge in (start, start + _BLOCK))
        if not (block := raw[first:last]).isascii():
            lines = (line for line in block.splitlines() if not line.isascii())
            cells |= {cell: None for line in lines for cell in re.split(rb"[\0-\x1f,;\"]", line) if not cell.isascii()}
        if len(cells) > 500:
            break
    return b" ".join(list(cells)[:500])


def _as_utf8(raw: bytes, encoding: str) -> bytes:
    decoder = codecs.getincrementaldecoder(encoding)()
    parts: list[bytes] = []
    try:
        parts.extend(decoder.decode(block).encode() for block in _blocks(raw))
        decoder.decode(b"", final=True)
    except UnicodeError as error:
        line = _line_at(raw, len(parts) * _BLOCK + getattr(error, "start", 0))
        raise ReadError(f"this is not {encoding} text. Name the right encoding (--encoding).", line) from None
    return b"".join(parts)


def _line_at(data: bytes, place: int) -> int:
    return 1 + max(data.count(b"\n", 0, place), data.count(b"\r", 0, place))
