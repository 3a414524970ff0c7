import warnings

import pytest

import imbexplorer as imb
from support import synthetic


def test_run_says_so_where_the_class_is_a_guess(tmp_path):
    path = tmp_path / "two.csv"
    synthetic(nominal=1).frame.rename(columns={"class": "kind"}).to_csv(path, index=False)
    with pytest.warns(imb.CautionWarning, match="'kind' is a guess. Other candidates: 'n0'. Choose with class_name"):
        imb.run(path, "none", "naive-bayes", folds=2, jobs=1)
    with warnings.catch_warnings(action="error"):
        imb.run(path, "none", "naive-bayes", folds=2, jobs=1, class_name="kind")
