import re

import pytest

from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.workspace import manual
from support import ROOT

PAGES = sorted(path.name for path in ROOT.glob("docs/*.md"))
ADDRESSES = {*PAGES, *(section.address for page in PAGES for section in manual.sections(page))}


def found(query):
    return [hit.section.address for hit in manual.search(query)]


@pytest.mark.parametrize(
    "query, place",
    [
        ("export", "exports.md"),
        ("exporting", "exports.md"),
        ("Holm", "metrics.md"),
        ("cross-validation", "reading-results.md#cross-validation"),
        ("cross valid", "reading-results.md#cross-validation"),
        ("class of interest", "reading-results.md#the-class-of-interest"),
        ("ADASYN", "catalogue.md#adasyn"),
        ("J48", "catalogue.md#wekas-j48"),
    ],
)
def test_the_first_hit_is_the_right_place(query, place):
    assert found(query)[0].startswith(place)


@pytest.mark.parametrize("query", ['"', "*", "_", "NOT", "a OR (", "title: x", "▲", "naïve 学生", "\x01"])
def test_a_query_is_only_words(query):
    assert set(found(query)) <= ADDRESSES


def test_every_place_that_the_window_names_exists():
    named = {
        name for path in ROOT.glob("ui/**/*.py") for name in re.findall(r'"([\w-]+\.md[^"]*)"', path.read_text("utf-8"))
    }
    entries = {manual.entry_address(entry) for entry in (*REMEDIES, *CLASSIFIERS)}
    assert len(named) > 20 and (named | entries) - ADDRESSES == set()
