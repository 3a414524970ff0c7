"""Files that other tools fail on or misread, against recorded answers."""

import json
from pathlib import Path

import pytest

from imbexplorer.core.errors import DataError
from imbexplorer.data.io.reading import read
from imbexplorer.data.profile.health import findings
from imbexplorer.data.profile.summary import describe
from support import REAL_DATA

CASES = [
    pytest.param(folder / name, want, id=name)
    for folder in (Path(__file__).parent / "cases", REAL_DATA)
    if folder.exists()
    for name, want in json.loads((folder / "expected.json").read_text(encoding="utf-8")).items()
]


@pytest.mark.parametrize(("path", "want"), CASES)
def test_file_reads_as_recorded(path, want):
    if "refuse" in want:
        with pytest.raises(DataError) as refusal:
            read(path)
        assert path.name in str(refusal.value)
        assert all(word in str(refusal.value).replace(str(path), "").lower() for word in want["refuse"])
        return
    dataset = read(path)
    got = json.loads(json.dumps(describe(dataset), allow_nan=False))
    got |= {"columns": len(got["attributes"]), "sizes": sorted(filter(None, got["class_counts"].values()))}
    assert {key: got[key] for key in want if key != "attributes"} == {
        k: v for k, v in want.items() if k != "attributes"
    }
    attributes = {attribute["name"]: attribute for attribute in got["attributes"]}
    for name, facts in want.get("attributes", {}).items():
        assert {key: attributes[name][key] for key in facts} == pytest.approx(facts)
    assert all(finding.text for finding in findings(dataset))
