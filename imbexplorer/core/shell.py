"""Quoting a word for the user's shell.

No quoting gets a double quote, `$` or `%` through both cmd and PowerShell, so imbx has a spelling of its own for words
that hold them: `escaped:`, then the word with ' for " and with HTML's names, such as `&dollar;`, for the other signs.
"""

import html
import os
import re
import shlex

_PREFIX = "escaped:"
_PLAIN = re.compile(r"-{1,2}[A-Za-z][\w-]*|[A-Za-z][\w.:=+/-]*|\d+", re.ASCII)
_UNSAFE = {
    '"': "'",
    "$": "&dollar;",
    "%": "&percnt;",
    "!": "&excl;",
    "`": "&grave;",
    "“": "&ldquo;",
    "”": "&rdquo;",
    "„": "&bdquo;",
    "\n": "&#10;",
    "\r": "&#13;",
}
_ESCAPES = str.maketrans(_UNSAFE | {"&": "&amp;", "'": "&apos;", "\\": "&bsol;"})


def quote(word: str) -> str:
    """For the shells of this computer."""
    return quote_anywhere(word) if os.name == "nt" or word.startswith(_PREFIX) else shlex.quote(word)


def quote_anywhere(word: str) -> str:
    """For cmd, PowerShell and Unix shells alike."""
    if _needs_escaping(word):
        return f'"{_PREFIX}{word.translate(_ESCAPES)}"'
    return word if _PLAIN.fullmatch(word) else f'"{word}"'


def unescape(argument: str) -> str:
    """The word that an argument of imbx stands for."""
    if not argument.startswith(_PREFIX):
        return argument
    return html.unescape(argument.removeprefix(_PREFIX).replace("'", '"'))


def _needs_escaping(word: str) -> bool:
    """Windows PowerShell drops an empty word, and a backslash can escape another one or the closing quote."""
    return not word or word.startswith(_PREFIX) or word.endswith("\\") or any(s in word for s in (*_UNSAFE, "\\\\"))
