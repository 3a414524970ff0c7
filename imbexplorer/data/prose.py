"""Telling free text from names and IDs, which are text too."""

import re

import pandas as pd

_SAMPLE = 200
_LEAST_WORDS = 3
_MOST_CAPITALISED = 0.6
_WORD = re.compile(r"\b[^\W\d_]{2,}\b")
_NAMES_SOMEONE = re.compile(r"(?i)(name|address|[\W_]id|^id|url|path)s?$")


def is_prose(column: pd.Series) -> bool:
    """Several words to a value, and not nearly all with a capital first, as in a name or an address."""
    if not isinstance(column.dtype, pd.StringDtype) or _NAMES_SOMEONE.search(str(column.name)):
        return False
    texts = column.iloc[:: max(1, len(column) // _SAMPLE)].dropna().tolist()
    words = [word for text in texts if " " in text for word in _WORD.findall(text[:1000])]
    enough = len(words) >= _LEAST_WORDS * max(1, len(texts))
    return enough and sum(map(str.istitle, words)) < _MOST_CAPITALISED * len(words)
