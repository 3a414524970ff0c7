"""What the quotes in separated values tell: R's backslash before one, and whether NA is text."""

import re
from collections import Counter
from itertools import islice

import pandas as pd

from ...core.wording import counted
from ..class_labels import are_complete, na_words
from ..formats import shown, shown_list
from .loaded import Loaded, ReadSettings

SAMPLE_BYTES = 2**18
QUOTED_CELL = re.compile(r"""(?<![^,;|\s])(?:"(?:[^"]++|"")*+"|'[^'\r\n]*+'(?![^,;|\s]))""")
_WHOLE_CELL = rb'(?<![^,;|\s])"(?:[^"]++|"")*+"(?![^,;|\s])'


def with_doubled_quotes(data: bytes) -> bytes:
    r"""R and MySQL write \" for "". It is taken so only where that mends the lines: a path may end in a backslash."""
    if b"\\" not in data:
        return data
    lines = [line[0] for line in islice(re.finditer(rb'(?m)^.*\\".*', data), 50)]

    def are_well_formed(escape: bytes) -> bool:
        return not any(b'"' in re.sub(_WHOLE_CELL, b"", line.replace(b'\\"', escape)) for line in lines)

    return data.replace(b'\\"', b'""') if not are_well_formed(b'\\"') and are_well_formed(b'""') else data


def record_quoted_na(data: bytes, loaded: Loaded) -> bool:
    """R and databases quote text, and leave a missing value bare. So where only some cells are quoted, NA tells.

    True if the labels have both a quoted and a bare NA: see `without_bare_na`.
    """
    nominal = {name: column for name, column in loaded.columns.items() if isinstance(column, pd.Categorical)}
    words = {name: found for name, column in nominal.items() if (found := na_words(column.categories.tolist()))}
    if not words:
        return False
    rows = Counter[str]()
    for name, found in words.items():
        rows.update({word: int((nominal[name] == word).sum()) for word in found})
        loaded.record_na(name)
    quoted = {word: data.count(f'"{word}"'.encode()) for word in rows}
    whole_lines = data[:SAMPLE_BYTES].decode(errors="ignore").rpartition("\n")[0]
    has_bare_cells = re.search(r"\w", QUOTED_CELL.sub("", whole_lines))
    has_both = False
    for name, found in words.items():
        labels = [label for label in nominal[name].categories[:5] if label not in found]
        plain = [label for label in labels if not re.search(r"""[,;|\t\r\n"']|^#""", label)]  # These need no quotes.
        quotes_text = bool(plain) and all(f'"{label}"'.encode() in data for label in plain)
        # R never quotes TRUE and FALSE, and readr quotes no plain word.
        is_logical = found == ["NA"] and ((bool(labels) and set(labels) <= {"TRUE", "FALSE"}) or are_complete(labels))
        if has_bare_cells and all(quoted[word] == rows[word] for word in found):
            loaded.record_na(name, meaning="label")
        elif (quotes_text or is_logical) and not any(quoted[word] for word in found):
            loaded.record_na(name, meaning="missing")
        elif quotes_text and 0 < quoted.get("NA", 0) < rows["NA"]:
            has_both = True
    return has_both


def without_bare_na(data: bytes, separator: str) -> bytes:
    edge = rf"[^{re.escape(separator)}\r\n]".encode()
    return re.sub(rb'("[^"]*+")|(?<!%b)NA(?!%b)' % (edge, edge), lambda found: found[1] or b"?", data)


def blank_missing_na(loaded: Loaded, settings: ReadSettings) -> None:
    """Where the file shows that NA is missing. What a training file made of the column comes first."""
    trained = {record.get("column"): record for record in settings.like.get("na", {}).values()}
    for name, record in loaded.understood.get("na", {}).items():
        column = loaded.columns[name]
        if name in settings.nominal or not isinstance(column, pd.Categorical):
            continue
        if record.get("meaning") != "label" and trained.get(name, record).get("meaning") == "missing":
            words = na_words(column.categories.tolist())
            loaded.columns[name] = column.remove_categories(words).set_categories(column.categories.drop(words))
            found = f"{shown_list(words)} ({counted(int(column.isin(words).sum()), 'row')})"
            loaded.notes.append(f"{shown(name)}: {found} read as missing. If it is a label, use --nominal.")
