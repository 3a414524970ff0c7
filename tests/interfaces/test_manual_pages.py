import re

import pytest

from imbexplorer.pipeline.catalogues import CLASSIFIERS, REMEDIES
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.scoring.metrics import METRICS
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
        ("LaTeX", "exports.md"),
        ("Holm", "metrics.md"),
        ("cross-validation", "reading-results.md#cross-validation"),
        ("cross valid", "reading-results.md#cross-validation"),
        ("class of interest", "reading-results.md#the-class-of-interest"),
        ("confidence interval", "reading-results.md#intervals"),
        ("AUC", "reading-results.md#mistakes-and-scores"),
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
        name
        for path in ROOT.glob("ui/**/*.py")
        for name in re.findall(r'"([\w-]+\.md[^"{]*)"', path.read_text("utf-8"))
    }
    entries = {manual.entry_address(entry) for entry in (*REMEDIES, *CLASSIFIERS)}
    figures = {f"gallery.md#{manual.anchor(f'{view.title} {name}')}" for name, view in VIEWS.items()}
    assert len(named) > 20 and (named | entries | figures) - ADDRESSES == set()


@pytest.mark.parametrize("page", ["../README.md", "../CHANGELOG.md", *PAGES])
def test_links_lead_to_a_file_or_a_heading(page):
    targets = re.findall(r'(?:href|src)="(?!https?:)(.*?)"', manual.page_html(page))
    if page in PAGES:  # Only docs/ is installed.
        assert [target for target in targets if target.startswith("../")] == []
    addresses = [page + target if target.startswith("#") else target.removeprefix("docs/") for target in targets]
    lost = (
        address
        for address, target in zip(addresses, targets, strict=True)
        if not (manual.FOLDER / page).parent.joinpath(target).is_file()
    )
    assert set(lost) - ADDRESSES == set()


def test_the_contents_list_every_page():
    assert sorted([manual.CONTENTS, *(name for pages in manual.contents().values() for name in pages)]) == PAGES


def test_every_picture_is_used_and_light():
    pages = "".join(map(manual.page_html, PAGES))
    for picture in ROOT.glob("docs/images/**/*.png"):
        assert f'{picture.name}"' in pages and picture.stat().st_size < 200_000, picture.name


def test_the_manual_explains_every_metric():
    text = (manual.FOLDER / "metrics.md").read_text("utf-8")
    assert [name for name in METRICS if f"`{name}`" not in text] == []
