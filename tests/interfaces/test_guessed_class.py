import warnings

import pytest

import imbexplorer as imb


def test_run_says_so_where_the_class_is_a_guess(tmp_path):
    path = tmp_path / "d.csv"
    path.write_text("age,churn,plan\n" + "".join(f"{n * 7 % 20},{int(n % 5 == 0)},{'ab'[n % 2]}\n" for n in range(20)))
    with pytest.warns(imb.CautionWarning, match="'churn' is a guess. Other candidates: 'plan'. Choose with class_name"):
        imb.run(path, "none", "naive-bayes", folds=2, jobs=1)
    with warnings.catch_warnings(action="error"):
        imb.run(path, "none", "naive-bayes", folds=2, jobs=1, class_name="churn")
