"""ARFF's words: splitting a line into them, and quoting."""

import re

import arff

from ..formats import ReadError

QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
BARE = r"""[^\x00-\x20,{}%'"][^\x00-\x20,{}%]*+"""
MISSING = ("?", "<null>")

_TOKEN = re.compile(rf"""{BARE}|{QUOTED}|[{{}}'"]|%.*""", re.DOTALL)
_TOKEN_OR_COMMA = re.compile(_TOKEN.pattern + "|,", re.DOTALL)
_NOT_PLAIN = re.compile(r"[^\t\n !#$&(-z|~]")
_ESCAPE = re.compile(r"""\\(?:([\\'"%tnrbf]|[0-3][0-7]{2}|u(?![dD][89a-fA-F])[0-9a-fA-F]{4})|([0-7]{1,2})|(.))""")
_NEEDS_QUOTES = re.compile(r"""[\s\x00-\x20,{}%'"\\]|^@""")
_ESCAPED = {code: f"\\{code:03o}" for code in range(32)} | str.maketrans(
    {"\\": "\\\\", "'": "\\'", '"': '\\"', "%": "\\%", "\n": "\\n", "\r": "\\r", "\t": "\\t"}
)


def tokens(line: str, commas: bool = False) -> list[str]:
    """Values with their quotes, and braces. Commas, spaces and tabs all separate; a comment is left out."""
    if not commas and not _NOT_PLAIN.search(line):
        return line.replace(",", " ").split()
    found = (_TOKEN_OR_COMMA if commas else _TOKEN).findall(line)
    if found and found[-1][0] == "%":
        found.pop()
    if "'" in found or '"' in found:
        raise ReadError("a quote is opened and not closed.")
    return found


def unquoted(words: list[str]) -> list[str]:
    """The text that each token stands for."""
    values = [word[1:-1] if word[0] in "'\"" else word for word in words]
    escaped = [n for n, word in enumerate(words) if word[0] in "'\"" and "\\" in word]
    if escaped:
        lines = ["@relation r", "@attribute a string", "@data", *(_ESCAPE.sub(_standard, words[n]) for n in escaped)]
        for n, (value,) in zip(escaped, arff.load(iter(lines))["data"], strict=True):
            values[n] = value
    return values


def quoted(text: str) -> str:
    if text and text not in MISSING and not _NEEDS_QUOTES.search(text):
        return text
    return f"'{text.translate(_ESCAPED)}'"


def _standard(escape: re.Match[str]) -> str:
    """The escape as liac-arff takes it. Like WEKA, drop the backslash of an unknown one."""
    known, short_octal, unknown = escape.groups()
    return unknown or "\\" + (known.lower() if known else short_octal.zfill(3))
