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
_ESCAPE = re.compile(r"\\(?:([0-3][0-7]{2}|[0-7]{1,2})|u(?![dD][89a-fA-F])([0-9a-fA-F]{4})|(.))", re.DOTALL)
_CONTROLS = {"t": "\t", "n": "\n", "r": "\r", "b": "\b", "f": "\f"}
_MISREAD_BARE = re.compile(r"[{}\x1a\x1b]|^@|^$")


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
    return [_unescaped(word[1:-1]) if word[0] in "'\"" else word for word in words]


def quoted(text: str) -> str:
    """liac-arff quotes and escapes. It leaves bare a few texts that WEKA would take for syntax or for missing."""
    word: str = arff.encode_string(text)
    if word == text and (text in MISSING or _MISREAD_BARE.search(text)):
        return f"'{text}'"
    return word


def _unescaped(text: str) -> str:
    return _ESCAPE.sub(_character, text) if "\\" in text else text


def _character(escape: re.Match[str]) -> str:
    """Like WEKA, drop the backslash of an unknown escape, which liac-arff refuses."""
    octal, code_point, other = escape.groups()
    if other:
        return _CONTROLS.get(other, other)
    return chr(int(octal, 8) if octal else int(code_point, 16))
