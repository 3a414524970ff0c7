"""imb.Sampler and imb.Estimator inside the libraries' own tools."""

import pickle

import numpy as np
import pandas as pd
import pytest
from imblearn.pipeline import make_pipeline
from imblearn.utils import estimator_checks as imblearn_checks
from sklearn.base import clone
from sklearn.ensemble import ExtraTreesClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV, cross_val_predict, cross_val_score
from sklearn.utils import estimator_checks as sklearn_checks

import imbexplorer as imb
from support import synthetic

# The checks that do not hold, and why. docs/python.md lists them too.
EXCEPTIONS = dict.fromkeys(
    ["check_sample_weight_equivalence_on_dense_data", "check_sample_weight_equivalence_on_sparse_data"],
    "Rows are held in float32, so a weight and repeated rows agree to about 1e-6, where the check asks for 1e-7.",
)


def checks(library, *estimators):
    for estimator in estimators:
        for instance, check in library.estimator_checks_generator(estimator):
            name = check.func.__name__
            marks = [pytest.mark.xfail(reason=EXCEPTIONS[name])] if name in EXCEPTIONS else []
            yield pytest.param(instance, check, id=f"{type(estimator).__name__}-{name}", marks=marks)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("estimator", "check"),
    [
        *checks(sklearn_checks, imb.Estimator(), imb.Sampler()),
        *checks(imblearn_checks, imb.Estimator("smote"), imb.Sampler()),
    ],
)
def test_the_libraries_own_checks(estimator, check):
    check(estimator)


def test_a_weight_counts_as_repeated_rows():
    frame = synthetic().frame
    X, y, times = frame.iloc[:, :-1].to_numpy(), frame["class"].to_numpy(), np.arange(120) % 3
    weighted = imb.Estimator().fit(X, y, sample_weight=times)
    repeated = imb.Estimator().fit(X.repeat(times, axis=0), y.repeat(times))
    np.testing.assert_allclose(weighted.predict_proba(X), repeated.predict_proba(X), atol=1e-5)


def test_column_names_are_checked():
    sklearn_checks.check_dataframe_column_names_consistency("Estimator", imb.Estimator())


@pytest.fixture
def mixed():
    frame = synthetic(nominal=1, missing=0.1, labels=["no", "yes"]).frame.set_axis(range(500, 620))
    rng = np.random.default_rng(0)
    X = frame.drop(columns="class").assign(
        x1=frame.x1.astype("float32"),
        count=rng.integers(5, size=120),
        flag=rng.random(120) < 0.5,
        town=pd.array(rng.choice(["Ayr", "Ely", None], 120), dtype="str"),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.integers(99, size=120), unit="D"),
    )
    return X, frame["class"]


def test_a_sampler_gives_back_the_types_that_came_in(mixed):
    X, y = mixed
    new_X, new_y = imb.Sampler("smote").fit_resample(X, y)
    pd.testing.assert_frame_equal(new_X.iloc[:120], X)
    pd.testing.assert_series_equal(new_y.iloc[:120], y)
    assert new_y.value_counts().to_dict() == {"no": 90, "yes": 90} and new_X.index.equals(new_y.index)
    assert set(new_X.town.dropna()) == {"Ayr", "Ely"} and not new_X.x0.iloc[120:].dropna().isin(X.x0).all()


def test_a_sampler_makes_the_rows_that_resample_makes(mixed):
    expected = imb.resample(mixed, "smote:k=3+tomek").dataset.frame
    pd.testing.assert_frame_equal(imb.Sampler("smote:k=3+tomek").fit_resample(*mixed)[0], expected.iloc[:, :-1])


@pytest.mark.parametrize("spec", ["class-weight", "smote+threshold", "balanced-forest", "spread:keep-weight=true"])
def test_a_sampler_refuses_what_it_could_not_pass_on(mixed, spec):
    with pytest.raises(imb.ImbexplorerError, match="Use Estimator"):
        imb.Sampler(spec).fit_resample(*mixed)


def test_a_sampler_is_tuned_in_a_pipeline():
    frame = synthetic().frame
    grid = {"sampler__percent": np.array([50, 200])}
    search = GridSearchCV(
        make_pipeline(imb.Sampler("smote:k=3"), LogisticRegression()), grid, cv=3, error_score="raise"
    )
    best = search.fit(frame.iloc[:, :-1].to_numpy(), frame["class"].cat.codes).best_estimator_[0]
    percent = search.best_params_["sampler__percent"]
    assert best.spec == f"smote:k=3,percent={percent}"
    assert best.sampling_strategy_ == {0: 90, 1: 30 + 30 * percent // 100}


@pytest.mark.parametrize(("remedy", "classifier"), [("smote+threshold", "logistic"), ("class-weight", "svm")])
def test_an_estimator_predicts_as_train_does(mixed, remedy, classifier):
    X, y = mixed
    expected = imb.predict(mixed, X, remedy, classifier)
    fitted = pickle.loads(pickle.dumps(imb.Estimator(remedy, classifier).fit(X, y)))
    scores = fitted.decision_function(X) if classifier == "svm" else fitted.predict_proba(X)[:, 1]
    assert hasattr(clone(fitted), "predict_proba") == hasattr(fitted, "predict_proba") == (classifier != "svm")
    np.testing.assert_allclose(scores, expected["score:yes"])
    assert fitted.predict(X).tolist() == expected["predicted"].tolist()


def test_an_estimator_is_cross_validated_and_tuned(mixed):
    assert cross_val_score(imb.Estimator("smote", "svm"), *mixed, cv=3, scoring="roc_auc").mean() > 0.8
    assert cross_val_predict(imb.Estimator("none", "svm"), *mixed, cv=2, method="decision_function").shape == (120,)
    grid = {"remedy__k": [3], "classifier__c": [1e-6, 1.0]}
    search = GridSearchCV(imb.Estimator("smote"), grid, cv=3, scoring="neg_log_loss", error_score="raise").fit(*mixed)
    assert (search.best_estimator_.remedy, search.best_estimator_.classifier) == ("smote:k=3", "logistic:c=1")


@pytest.mark.parametrize(
    ("params", "remedy"),
    [
        ({"remedy__smote__k": 2}, "smote:percent=200,k=2+enn"),
        ({"remedy__percent": None}, "smote+enn"),
        ({"remedy__smote__ratio": 2}, "smote:ratio=2+enn"),
        ({"remedy__keep_weight": True, "remedy": "spread"}, "spread:keep-weight=true"),
        (
            {"remedy": "imblearn.over_sampling.SMOTE", "remedy__k_neighbors": 2},
            "imblearn.over_sampling.SMOTE:k_neighbors=2",
        ),
    ],
)
def test_set_params_rewrites_the_spec(params, remedy):
    assert imb.Estimator("smote:percent=200+enn").set_params(**params).remedy == remedy


@pytest.mark.parametrize(("key", "message"), [("remedy__k", "Name one: smote__k"), ("classifier__cc", "mean 'c'")])
def test_set_params_refuses_an_unclear_option(key, message):
    with pytest.raises(ValueError, match=message):
        imb.Estimator("smote+enn").set_params(**{key: 3})


def test_an_estimator_takes_an_object_and_its_parameters(mixed):
    estimator = imb.Estimator("smote", ExtraTreesClassifier()).set_params(classifier__n_estimators=3).fit(*mixed)
    assert len(estimator.pipeline_.model.estimator.estimators_) == 3
