"""Quoting a word for the user's shell."""

import os
import re
import shlex

_POWERSHELL_QUOTES = re.compile("['‘’‚‛]")


def quote(word: str, *, powershell: bool = os.name == "nt") -> str:
    if not powershell:
        return shlex.quote(word)
    if re.fullmatch(r"-{0,2}[A-Za-z][\w-]*|\d+", word, re.ASCII):
        return word
    return "'" + _POWERSHELL_QUOTES.sub(lambda mark: mark[0] * 2, word) + "'"
