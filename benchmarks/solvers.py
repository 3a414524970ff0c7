"""Our Newton solver against scikit-learn's quickest, in processor seconds, at an equal value of the same objective.

    python -m benchmarks.solvers [--scale 3] [SHAPE ...]

Each of scikit-learn's solvers gets the loosest tolerance at which it comes within 0.01% of our objective, and dense or
sparse rows, whichever is quicker. Building its input is not timed; building ours is.
"""

import argparse
import math
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from imbexplorer.classifiers.linear import fit_each
from imbexplorer.classifiers.newton import Loss, logistic_loss, squared_hinge_loss
from imbexplorer.core.arrays import Array
from imbexplorer.data.dataset import Dataset
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.rows import Rows
from imbexplorer.learning.threads import one_thread
from imbexplorer.pipeline.conditions import Conditions

from .processor import least_seconds
from .synthetic import shaped

SHAPES = {  # Rows, numeric attributes, and the labels of each nominal one.
    "small": (1000, 16, (2, 3, 5, 8)),
    "large": (100_000, 30, ()),
    "one-hot": (30_000, 10, (4, 7, 12, 18, 50, 104)),
    "wide": (500, 2500, ()),
}
MODELS = {"logistic": (logistic_loss, 10.0), "svm": (squared_hinge_loss, 1.0)}  # With their default C.
_TOLERANCES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10)
_EQUAL = 1e-4
_REPEAT_SECONDS = 0.05
_MOST_SECONDS = 1  # A solver that has not arrived in this time gets no tighter tolerance.


def _peers(loss: Loss, c: float, rows: int, columns: int) -> Iterator[tuple[str, Callable[..., Any]]]:
    """liblinear penalises the intercept, which ours does not; scaling the intercept up makes that small."""
    if loss is squared_hinge_loss:
        for scaling in (1, 10, 100):
            svm = partial(LinearSVC, C=c, intercept_scaling=scaling, max_iter=200, random_state=0)
            yield "liblinear primal", partial(svm, dual=False)
            if rows < columns:  # With more rows, the dual takes minutes.
                yield "liblinear dual", partial(svm, dual=True)
        return
    for solver in ("lbfgs", "newton-cg", "liblinear", *(["newton-cholesky"] if columns <= 1000 else [])):
        yield solver, partial(LogisticRegression, C=c, solver=solver, intercept_scaling=100, max_iter=1000)


def _compare(rows: Rows, loss: Loss, c: float, context: Callable[[], Any]) -> list[str]:
    precise, sign = rows.view.astype(float), np.where(rows.y == 1, 1, -1)

    def objective(weights: Array, intercept: float) -> float:
        return float(c * loss((precise @ weights + intercept) * sign)[0].sum() + weights @ weights / 2)

    fit = partial(fit_each, rows, np.array([1]), loss, c)
    ours, (coefficients,) = least_seconds(lambda: fit(context())), fit(context())
    target = objective(coefficients[:-1], coefficients[-1])
    inputs = {"float32": rows.view, "float64": precise}
    if np.count_nonzero(precise) < precise.size / 2:
        inputs["sparse"] = csr_array(precise)
    best, winner = math.inf, ["none arrived", "", "", ""]
    for name, peer in _peers(loss, c, *precise.shape):
        for layout, points in inputs.items():
            if layout == "float32" and name.startswith("liblinear"):
                continue  # It would make float64 of them.
            for tolerance in _TOLERANCES:
                fitted = peer(tol=tolerance)
                seconds = least_seconds(partial(fitted.fit, points, rows.y), _REPEAT_SECONDS)
                if seconds > best:
                    break
                if (value := objective(fitted.coef_[0].astype(float), fitted.intercept_[0])) <= target * (1 + _EQUAL):
                    best = seconds
                    solver = f"{name}, {layout}, tol={tolerance:g}"
                    winner = [solver, f"{seconds:.4f} s", f"{seconds / ours:.1f}x", f"{target:.7g} / {value:.7g}"]
                    break
                if seconds > _MOST_SECONDS:
                    break
    return [f"{ours:.4f} s", *winner]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", metavar="SHAPE", help=f"default: all of {', '.join(SHAPES)}")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of rows")
    parser.add_argument("--model", choices=MODELS, help="default: both")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(SHAPES):
        parser.error(f"no such shape: {', '.join(unknown)}")
    print(f"| Data | Model | Ours | Best solver | Its time | Ratio | Objective, ours / its |\n{'|---' * 7}|")
    for shape in options.shapes or SHAPES:
        size, numeric, levels = SHAPES[shape]
        matrix = to_matrix(Dataset(shape, shaped(max(60, int(size * options.scale)), numeric, levels=levels), "class"))
        rows = Conditions().rows(matrix)
        for model in [options.model] if options.model else MODELS:
            with one_thread(), warnings.catch_warnings(action="ignore"):
                cells = _compare(rows, *MODELS[model], partial(Conditions().context, matrix))
            print(f"| {shape}: {len(rows):,} × {rows.encoding.width:,} | {model} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
