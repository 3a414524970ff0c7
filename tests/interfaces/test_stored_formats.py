"""Files that this format's first release wrote, from synthetic data. Never regenerate them."""

import json

import pandas as pd
import pytest

import imbexplorer as imb
from imbexplorer.reports.documents.as_json import results_json
from support import ROOT

MODELS = ROOT / "tests/fixtures/models-version-1"
PREDICTIONS = json.loads((MODELS / "expected.json").read_text())


@pytest.mark.parametrize("name", PREDICTIONS)
def test_a_version_1_model_predicts_as_it_did(name):
    model = imb.load_model(MODELS / f"{name}.imbm")
    predicted = model.predict(MODELS / "new.csv", risk=True)
    expected = pd.DataFrame(PREDICTIONS[name])
    pd.testing.assert_frame_equal(predicted[expected.columns], expected, check_dtype=False, check_categorical=False)
    assert model.describe()


def test_a_version_2_project_opens_whole():
    project = ROOT / "tests/fixtures/version-2.imbx"
    opened = results_json(imb.open_results(project))
    expected = json.loads(project.with_suffix(".json").read_text())
    for cell, saved in zip(opened["results"], expected, strict=True):
        assert cell["budget"]["found"] == pytest.approx(saved.pop("found"))
        assert cell["amount"]["at_stake"] == pytest.approx(saved.pop("at_stake"))
        assert cell["per_class"]["c1"]["roc_auc"] == pytest.approx(saved.pop("roc_auc"))
        assert cell.get("leaky", {}).get("confusion") == saved.pop("leaky")
        assert json.loads(json.dumps({key: cell[key] for key in saved})) == saved
        assert cell["subgroups"]
