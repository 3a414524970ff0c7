"""Our Newton solver against scikit-learn's quickest, on one core, at an equal value of the same objective.

    python -m benchmarks.solvers [--scale 0.1] [SHAPE ...]

Each of scikit-learn's solvers gets the loosest tolerance at which it comes within 0.01% of our objective, and dense or
sparse rows, whichever is quicker. Building its input is not timed; building ours is.
"""

import argparse
import math
import time
import warnings
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from sklearn.linear_model import LogisticRegression
from sklearn.svm import LinearSVC

from imbexplorer.classifiers.newton import Loss, fit_linear, logistic_loss, squared_hinge_loss
from imbexplorer.core.arrays import Array
from imbexplorer.data.dataset import Dataset
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.rows import Rows
from imbexplorer.learning.threads import one_thread
from imbexplorer.pipeline.conditions import Conditions

from .synthetic import shaped

SHAPES = {  # Rows, numeric attributes, and the labels of each nominal one.
    "small": (1000, 16, (2, 3, 5, 8)),
    "large": (250_000, 30, ()),
    "one-hot": (100_000, 10, (4, 7, 12, 18, 50, 104)),
    "wide": (1000, 5000, ()),
}
MODELS = {"logistic": (logistic_loss, 10.0), "svm": (squared_hinge_loss, 1.0)}  # With their default C.
_TOLERANCES = (1e-1, 1e-2, 1e-3, 1e-4, 1e-5, 1e-6, 1e-8, 1e-10)
_EQUAL = 1e-4
_MOST_SECONDS = 10  # A solver that has not arrived in this time gets no tighter tolerance.


def _peers(loss: Loss, c: float, columns: int) -> Iterator[tuple[str, Callable[..., Any]]]:
    """liblinear penalises the intercept, which ours does not; scaling the intercept up makes that small."""
    if loss is squared_hinge_loss:
        for scaling in (1, 10, 100):
            for name, dual in (("primal", False), ("dual", True)):
                yield f"liblinear {name}", partial(LinearSVC, C=c, dual=dual, intercept_scaling=scaling, random_state=0)
        return
    for solver in ("lbfgs", "newton-cg", "liblinear", *(["newton-cholesky"] if columns <= 1000 else [])):
        yield solver, partial(LogisticRegression, C=c, solver=solver, intercept_scaling=100, max_iter=1000)


def _timed(fit: Callable[[], Any]) -> tuple[float, Any]:
    """The least of up to five runs."""
    times: list[float] = []
    while len(times) < 5 and sum(times) < 0.5:
        started = time.perf_counter()
        result = fit()
        times.append(time.perf_counter() - started)
    return min(times), result


def _compare(rows: Rows, loss: Loss, c: float, context: Callable[[], Any]) -> list[str]:
    precise, sign = rows.view.astype(float), np.where(rows.y == 1, 1, -1)

    def objective(weights: Array, intercept: float) -> float:
        return float(c * loss((precise @ weights + intercept) * sign)[0].sum() + weights @ weights / 2)

    ours, coefficients = _timed(lambda: fit_linear(rows, 1, loss, c, context()))
    target = objective(coefficients[:-1], coefficients[-1])
    inputs = {"float32": rows.view, "float64": precise}
    if np.count_nonzero(precise) < precise.size / 2:
        inputs["sparse"] = csr_array(precise)
    best, winner = math.inf, ["none arrived", "", "", ""]
    for name, peer in _peers(loss, c, precise.shape[1]):
        for layout, points in inputs.items():
            for tolerance in _TOLERANCES:
                seconds, fitted = _timed(partial(peer(tol=tolerance).fit, points, rows.y))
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
