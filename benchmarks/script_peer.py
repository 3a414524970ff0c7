"""The script that a competent user would write: an imbalanced-learn pipeline, library defaults, all cores.

Usage: script_peer.py FILE POSITIVE cv|split REMEDY,... CLASSIFIER,...
"""

import json
import sys
import warnings

import pandas as pd
from imblearn.over_sampling import ADASYN, SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import NearMiss, RandomUnderSampler
from sklearn.compose import make_column_selector, make_column_transformer
from sklearn.ensemble import AdaBoostClassifier, HistGradientBoostingClassifier, RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, recall_score, roc_auc_score
from sklearn.model_selection import StratifiedKFold, cross_val_predict, train_test_split
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

REMEDIES = {
    "none": "passthrough",
    "random-under": RandomUnderSampler(random_state=1),
    "spread:ratio=1": RandomUnderSampler(random_state=1),
    "nearmiss": NearMiss(n_jobs=-1),
    "smote": SMOTE(random_state=1),
    "smote:percent=200": SMOTE(sampling_strategy=lambda y: {1: 3 * int(y.sum())}, random_state=1),
    "adasyn": ADASYN(random_state=1),
}
CLASSIFIERS = {
    "knn": KNeighborsClassifier(),
    "mlp": MLPClassifier(random_state=1),
    "naive-bayes": GaussianNB(),
    "svm": SVC(),
    "tree": DecisionTreeClassifier(random_state=1),
    "logistic": LogisticRegression(max_iter=1000),
    "forest": RandomForestClassifier(n_jobs=-1, random_state=1),
    "adaboost": AdaBoostClassifier(random_state=1),
    "boosted-trees": HistGradientBoostingClassifier(random_state=1),
}


def read(path: str) -> pd.DataFrame:
    if path.endswith(".csv"):
        return pd.read_csv(path)
    import arff

    with open(path, encoding="utf-8") as file:
        content = arff.load(file)
    frame = pd.DataFrame(content["data"], columns=[name for name, _ in content["attributes"]])
    return frame.astype({name: float for name, kind in content["attributes"] if isinstance(kind, str)})


def main(path: str, positive: str, protocol: str, remedies: str, classifiers: str) -> None:
    frame = read(path)
    x, y = frame.iloc[:, :-1], (frame.iloc[:, -1].astype(str) == positive).astype(int)
    prepare = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), make_column_selector(dtype_include="number")),
        (OneHotEncoder(drop="if_binary", handle_unknown="ignore"), make_column_selector(dtype_exclude="number")),
        sparse_threshold=0,
    )
    if protocol == "split":
        x, x_test, y, y_test = train_test_split(x, y, train_size=0.7, stratify=y, random_state=1)
        x, x_test = prepare.fit_transform(x), prepare.transform(x_test)
    cells = []
    for remedy in remedies.split(","):
        for classifier in classifiers.split(","):
            steps = REMEDIES[remedy], CLASSIFIERS[classifier]
            method = "decision_function" if classifier == "svm" else "predict_proba"
            if protocol == "split":
                scores = getattr(make_pipeline(*steps).fit(x, y), method)(x_test)
            else:
                folds = StratifiedKFold(10, shuffle=True, random_state=1)
                scores = cross_val_predict(make_pipeline(prepare, *steps), x, y, cv=folds, method=method, n_jobs=-1)
            pair = (y_test if protocol == "split" else y), (scores if scores.ndim == 1 else scores[:, 1])
            found = {"roc_auc": roc_auc_score(*pair), "average_precision": average_precision_score(*pair)}
            if method == "predict_proba":
                found |= {"recall": recall_score(pair[0], pair[1] > 0.5), "mean_risk": pair[1].mean()}
            cells.append({"remedy": remedy, "classifier": classifier, **found})
    print(json.dumps(cells))


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    main(*sys.argv[1:])
