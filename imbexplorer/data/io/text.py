"""A text file's content as UTF-8."""

import codecs
import gzip
import re
import zlib
from pathlib import Path
from typing import NamedTuple

from ..formats import ReadError, check_size, shown
from .ahead import file_bytes

_BLOCK = 2**20
_WESTERN = "cp1252"
# As shares of the best candidate's confidence: from where another is shown, and where it counts as just as likely.
_CLOSE, _TIED = 0.5, 0.6
_UNSURE = 0.004  # Below this confidence, the text is too short to judge, and East Asian encodings are not even scored.
_EAST_ASIAN = ["big5", "gb18030", "cp932", "cp949"]


class Text(NamedTuple):
    data: bytes
    encoding: str
    described: str
    doubt: str = ""  # A note, if other encodings are about as likely and spell the text differently.

    def line_of(self, value: str) -> int | None:
        place = self.data.find(value.encode())
        return None if place < 0 else _line_at(self.data, place)


def read_text(path: Path, encoding: str | None, sibling: str = "utf-8") -> Text:
    """`sibling` is the encoding of a related file: two guessed code pages would spell one label in two ways."""
    raw = _unpacked(path)
    others: list[str] = []
    if encoding is None:
        encoding, *others = _detect(raw)
        if "utf" not in encoding and "utf" not in sibling:
            encoding, others = sibling, []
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
    return Text(data, name, f"{name} (as in {shown(word)})" if word else name, _doubt(raw, name, others))


def _unpacked(path: Path) -> bytes:
    packed = path.stat().st_size
    check_size(packed, packed)
    if path.suffix.lower() != ".gz":
        return file_bytes(path)
    blocks = []
    try:
        with gzip.open(path) as stream:
            while block := stream.read(_BLOCK):
                blocks.append(block)
                check_size(packed, len(blocks) * _BLOCK)
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise ReadError(f"the gzip archive is damaged ({error}).") from None
    return b"".join(blocks)


def _detect(raw: bytes) -> list[str]:
    """The likely encodings, the one to use first."""
    if b"\0" not in raw and raw.isascii():  # Nothing to guess.
        return ["utf-8"]
    if b"\0" not in raw and raw.translate(None, "£€°µ".encode(_WESTERN)).isascii():  # No word to guess from.
        return [_WESTERN]
    import chardet

    # An accent and the letter after it can pass for a Chinese character, but only accents always stand alone.
    has_runs = re.search(rb"[\x80-\xff]{2}", raw) is not None
    found = chardet.detect_all(
        raw,
        ignore_threshold=True,
        encoding_era=chardet.EncodingEra.MODERN_WEB,
        max_bytes=len(raw),
        exclude_encodings=None if has_runs else [*_EAST_ASIAN, "shift_jis", "cp874", "tis-620"],
        no_match_encoding=None,
    )
    scores = {codecs.lookup(each["encoding"]).name: each["confidence"] for each in found if each["encoding"]}
    if not scores:
        raise ReadError("it is not text in a known encoding. If it is text, name its encoding (--encoding).")
    best = max(scores.values())
    close = [name for name, score in scores.items() if score >= _CLOSE * best]
    if has_runs and best < _UNSURE:
        close[1:1] = _EAST_ASIAN
    # A few French or Spanish words score alike in several code pages.
    return sorted(close, key=lambda name: name != _WESTERN or scores[name] < _TIED * best)


def _doubt(raw: bytes, encoding: str, others: list[str]) -> str:
    first = re.search(rb"[\x80-\xff]", raw) if others else None
    if first is None:
        return ""
    cells = dict.fromkeys(re.split(rb"[\s,;\"']+", raw[max(0, first.start() - 60) : first.start() + 20_000]))
    spelled = {name: [cell.decode(name, "replace") for cell in cells] for name in (encoding, *others)}
    for place, word in enumerate(spelled[encoding]):
        readings = {words[place]: name for name, words in reversed(spelled.items()) if words[place] != word}
        readings = {other: name for other, name in readings.items() if "\ufffd" not in other}
        if readings:
            offered = " or ".join(f"{shown(other)} in {name}" for other, name in list(readings.items())[::-1][:3])
            advice = "If so, change how the file is read (--encoding)."
            return f"The encoding is a guess: {shown(word)} in {encoding} could be {offered}. {advice}"
    return ""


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
