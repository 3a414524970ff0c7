"""Write docs/catalogue.md from the catalogue entries: python tools/make_catalogue.py"""

from collections.abc import Iterable, Iterator
from itertools import groupby
from pathlib import Path

from imbexplorer.core.entries import Entry
from imbexplorer.core.options import Option
from imbexplorer.core.specs import Step
from imbexplorer.core.weka_lines import join_line
from imbexplorer.pipeline.catalogues import CLASSIFIERS
from imbexplorer.remedies.base import Remedy
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.workspace.manual import anchor, entry_heading

PAGE = Path(__file__).parent.parent / "docs" / "catalogue.md"

_INTRODUCTION = """\
# Catalogue

Every [remedy](#remedies) and [classifier](#classifiers), with its options. [Using remedies](remedies.md) explains
specs, amounts and chains. This page is generated from the entries by `python tools/make_catalogue.py`.
"""


def page() -> str:
    blocks = [
        _INTRODUCTION.strip(),
        *_section("Remedies", REMEDIES),
        *_section("Classifiers", CLASSIFIERS),
    ]
    return "\n\n".join(blocks) + "\n"


def _section(title: str, entries: Iterable[Entry]) -> Iterator[str]:
    yield f"## {title}"
    families = list(dict.fromkeys(entry.family for entry in entries))
    ordered = sorted(entries, key=lambda entry: families.index(entry.family))
    yield _table(
        ["Name", "Family", "Use it when"],
        ([f"[`{e.name}`](#{anchor(entry_heading(e))})", e.family, e.use_when] for e in ordered),
    )
    for family, members in groupby(ordered, lambda entry: entry.family):
        yield f"### {title}: {family if family.isupper() else family[0].lower() + family[1:]}"
        for entry in members:
            yield from _entry(entry)


def _entry(entry: Entry) -> Iterator[str]:
    yield f"#### {entry_heading(entry)}"
    sentences = [f"**{entry.title}.**", entry.method if isinstance(entry, Remedy) else entry.use_when]
    if isinstance(entry, Remedy) and entry.own_learner:
        sentences.append("It brings its own learner, so it runs once, whatever classifiers are chosen.")
    if entry.faster:
        sentences.append(f"Where it is slow, try `{entry.faster}`.")
    yield " ".join(sentences)
    if entry.options:
        yield _table(["Option", "Default", "Accepts", "Meaning"], map(_option_row, entry.options))
    if entry.search_space:
        defaults = {option.name: option.default for option in entry.options}
        tuned = Step(entry, defaults).tuning(entry.search_space(defaults))
        yield f"[Tuned](tuning.md), it is `{tuned.canonical}`."
    if entry.exclusive:
        yield f"Set at most one of {', '.join(f'`{entry.option(name).spelling}`' for name in entry.exclusive)}."
    if entry.weka and entry.weka.fixed:
        fixed = ", ".join(f"`{join_line(pair)}`" for pair in entry.weka.fixed.items())
        yield f"Accepted with WEKA's default value only: {fixed}."
    if entry.paper:
        yield f"Paper: {entry.paper}"
    if entry.departure:
        yield f"Departures: {entry.departure}"


def _option_row(option: Option) -> list[str]:
    default = "not set" if option.default is None else f"`{option.format(option.default)}`"
    if option.flag and option.kind == "bool":
        return [f"`{option.flag}`", "absent", "no value", f"{option.title}. {option.help}"]
    return [f"`{option.spelling}`", default, option.accepts, f"{option.title}. {option.help}"]


def _table(headings: list[str], rows: Iterable[list[str]]) -> str:
    lines = [headings, ["---"] * len(headings), *rows]
    return "\n".join("| " + " | ".join(cell.replace("|", "\\|") for cell in line) + " |" for line in lines)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
