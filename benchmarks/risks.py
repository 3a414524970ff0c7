"""Calibration of risks on unseen rows, and the cost of reasons: python benchmarks/risks.py FILE [EDIT...]"""

import sys
import time
import warnings

import numpy as np

import imbexplorer as imb

CELLS = [("smote", "naive-bayes"), ("random-under", "svm"), ("class-weight", "logistic"), ("none", "tree")]


def calibration_error(risks: np.ndarray, hit: np.ndarray) -> float:
    """The mean gap between risk and share, in ten bins of equal size."""
    bins = np.array_split(np.argsort(risks, kind="stable"), 10)
    return float(np.mean([abs(risks[rows].mean() - hit[rows].mean()) for rows in bins]))


def main(path: str, *edits: str) -> None:
    warnings.simplefilter("ignore")
    data = imb.load(path, edits=edits)
    rows = data.frame.drop(columns=list(data.roles)).sample(frac=1, random_state=1)
    train, new = rows[::2], rows[1::2]
    print("cell | error of score | of risk | top tenth: mean risk, real share | CPU seconds to explain all")
    for remedy, classifier in CELLS:
        model = imb.train(train, remedy, classifier, class_name=data.class_name)
        label, started = model.trained.labels[model.trained.positive], time.process_time()
        out = model.predict(new, explain=True, top=len(new))
        seconds, hit, top = time.process_time() - started, (out[data.class_name] == label).to_numpy(), len(out) // 10
        errors = [f"{calibration_error(out[name].to_numpy(), hit):.3f}" for name in (f"score:{label}", "risk")]
        tenth = f"{out['risk'][:top].mean():.2f}, {hit[:top].mean():.2f}"
        print(f"{remedy} {classifier}", *errors, tenth, f"{seconds:.1f} for {len(out):,} rows", sep=" | ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
