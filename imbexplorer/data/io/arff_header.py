"""The declarations at the top of an ARFF or KEEL file."""

import re
from dataclasses import dataclass, field

from ..dataset import Kind
from ..dates import strptime_format
from ..formats import MAX_LABELS, ReadError, check_shape, shown
from .arff_syntax import tokens, unquoted

DESCRIPTION_MARK = "% imbexplorer:"
_LINE = re.compile(rb"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_KEYWORD = re.compile(r"\s*@([a-zA-Z]+)")
_STARTS_AS_ARFF = re.compile(rb"(?:\s++|%[^\r\n]*+)*+@(?:relation|attribute)\b", re.IGNORECASE)
_DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"


@dataclass(frozen=True)
class Declaration:
    name: str
    kind: Kind
    labels: tuple[str, ...] = ()
    date_pattern: str = ""


@dataclass
class Header:
    relation: str = ""
    attributes: dict[str, Declaration] = field(default_factory=dict)
    inputs: list[str] = field(default_factory=list)
    outputs: list[str] = field(default_factory=list)
    description: str = ""
    body_start: int = 0  # In bytes.
    body_line: int = 1


def is_arff(data: bytes) -> bool:
    return _STARTS_AS_ARFF.match(data) is not None


def read_header(data: bytes) -> Header:
    header = Header()
    for number, found in enumerate(_LINE.finditer(data), 1):
        line = found[1].decode()
        keyword = _KEYWORD.match(line)
        try:
            if keyword and keyword[1].lower() == "data":
                if not header.attributes:
                    raise ReadError("no @attribute comes before @data.")
                header.body_start, header.body_line = found.start() + len(keyword[0].encode()), number
                return header
            if keyword:
                _declare(header, keyword[1].lower(), line[keyword.end() :])
            elif line.startswith(DESCRIPTION_MARK):
                header.description = line.removeprefix(DESCRIPTION_MARK)
            elif line.strip() and not line.lstrip().startswith("%"):
                raise ReadError(f"expected @relation, @attribute or @data, not {shown(line.strip())}.")
        except ReadError as error:
            raise ReadError(str(error), number) from None
    raise ReadError("there is no @data line.")


def _declare(header: Header, keyword: str, rest: str) -> None:
    words = tokens(rest)
    if keyword == "relation":
        header.relation = " ".join(unquoted(words))
    elif keyword == "attribute":
        attribute = _attribute(words)
        if attribute.name in header.attributes:
            raise ReadError(f"the attribute {shown(attribute.name)} is declared twice.")
        header.attributes[attribute.name] = attribute
        check_shape(0, len(header.attributes))
    elif keyword in ("input", "inputs", "output", "outputs"):
        by_lower_case = {name.lower(): name for name in header.attributes}
        names = [name if name in header.attributes else by_lower_case.get(name.lower()) for name in unquoted(words)]
        if None not in names:
            (header.inputs if keyword.startswith("in") else header.outputs).extend(filter(None, names))
        elif keyword.startswith("out"):
            raise ReadError(f"@{keyword} names {shown(rest.strip())}, which is not declared.")
    else:
        raise ReadError(f"expected @relation, @attribute or @data, not {shown('@' + keyword)}.")


def _attribute(words: list[str]) -> Declaration:
    if len(words) < 2 or words[0] in "{}":
        raise ReadError("@attribute needs a name and a type.")
    name, *rest = unquoted(words)
    if words[1] == "{":
        if "}" not in words:
            raise ReadError(f"the labels of {shown(name)} have no closing }} on this line.")
        labels = tuple(dict.fromkeys(rest[1 : words.index("}") - 1]))
        if len(labels) > MAX_LABELS:
            raise ReadError(f"{shown(name)} declares {len(labels):,} labels; the limit is {MAX_LABELS:,}.")
        return Declaration(name, "nominal", labels)
    match rest[0].lower().partition("[")[0]:
        case "numeric" | "real" | "integer":
            return Declaration(name, "numeric")
        case "string":
            return Declaration(name, "string")
        case "date":
            pattern = " ".join(rest[1 : words.index("{") - 1 if "{" in words else None]) or _DEFAULT_DATE
            strptime_format(pattern)
            return Declaration(name, "date", date_pattern=pattern)
        case "relational":
            raise ReadError(
                f"{shown(name)} is a relational attribute, which is not supported. Flatten it to one row per example."
            )
    raise ReadError(
        f"{shown(name)} has the unknown type {shown(rest[0])}. "
        "Use numeric, string, date or {labels}, and quote a name that has spaces."
    )
