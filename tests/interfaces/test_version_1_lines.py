"""Results that version 1 stored under WEKA's names came from our own methods, and must not pass for WEKA's."""

import zipfile

import pytest

import imbexplorer as imb
from imbexplorer.project.version_1_specs import own_remedy
from support import ROOT

VERSION_1 = ROOT / "tests/fixtures/version-1.imbx"


@pytest.mark.parametrize(
    ("line", "spec"),
    [
        ("SMOTE -P 200 -C last -S 4 + tomek", "smote:percent=200,class-number=-1+tomek"),
        ("SpreadSubsample -M 1.0 -X 9.5 -W", "spread:max=9,keep-weight=true,multiple=1"),
        ("Resample -Z 30 -no-replacement -V", "resample:bias=0,size=30,replace=false,invert=true"),
        ("weka.filters.supervised.instance.ClassBalancer", "class-weight"),
        ("smote: k=3", "smote: k=3"),
    ],
)
def test_a_line_becomes_the_spec_that_it_stood_for(line, spec):
    assert own_remedy(line) == spec


def test_stored_cells_open_under_the_specs_that_made_them(tmp_path):
    with zipfile.ZipFile(VERSION_1) as old, zipfile.ZipFile(tmp_path / "p.imbx", "w") as new:
        for name in old.namelist():
            content = old.read(name)
            if name == "project.json":
                content = content.replace(b"smote:percent=100", b"SMOTE").replace(b'"logistic"', b'"Logistic"')
            new.writestr(name, content)
    before, after = imb.open_results(VERSION_1), imb.open_results(tmp_path / "p.imbx")
    assert len(after.cells) == len(before.cells)
    assert after.cell("SMOTE", "Logistic") is None
    renamed = after.cell("smote:percent=100,class-number=0", "logistic")
    assert (renamed.scores == before.cell("smote:percent=100", "logistic").scores).all()
    assert "WEKA's SMOTE" not in renamed.remedy_name.title
