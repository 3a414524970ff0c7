"""Synthetic data in the shape of well-known sets that cannot be redistributed. No row of it is real."""

import numpy as np
import pandas as pd


def fraud(scale: float = 1, seed: int = 0) -> pd.DataFrame:
    """284,807 x 30 with 492 positives: heavy tails, and a fifth of the positives look like everyone else."""
    rng = np.random.default_rng(seed)
    rows, positives = int(284_807 * scale), int(492 * scale)
    y = rng.permutation(rows) < positives
    values = rng.standard_t(4, (rows, 28)) + rng.normal(0, 0.6, (12, 28))[rng.integers(12, size=rows)]
    patterns = rng.normal(0, 2.5, 28) * (rng.random(28) < 0.5) + rng.normal(0, 1, (3, 28))
    strength = rng.gamma(4, 0.35, positives) * (rng.random(positives) > 0.2)
    values[y] += patterns[rng.integers(3, size=positives)] * strength[:, None]
    frame = pd.DataFrame(values * np.linspace(1.4, 0.25, 28), columns=[f"V{j}" for j in range(1, 29)])
    frame.insert(0, "Time", np.sort(rng.integers(172_800, size=rows)))
    return frame.assign(Amount=rng.lognormal(3 + 0.2 * y, 1.6).round(2), Class=y.astype(int))


def insurance(scale: float = 1, seed: int = 0) -> pd.DataFrame:
    """595,212 x 57 with 3.6% positives: 14 nominal columns, some missing values and a weak signal."""
    rng = np.random.default_rng(seed)
    rows = int(595_212 * scale)
    shared = rng.normal(size=(4, rows))
    columns, risk = {}, np.zeros(rows)

    def hidden(j: int) -> np.ndarray:
        return 0.5 * shared[j % 4] + rng.normal(size=rows)

    for j in range(43):
        value = hidden(j)
        risk += value * rng.normal(0, 0.08) * (j % 2)
        if j < 17:
            columns[f"flag{j}"] = (value > rng.uniform(0, 2)).astype(int)
        elif j < 33:
            columns[f"count{j}"] = rng.poisson(np.exp(0.3 * value + 1))
        else:
            columns[f"amount{j}"] = np.where(
                rng.random(rows) < 0.1 * (j % 4 == 0), np.nan, np.exp(0.7 * value).round(4)
            )
    for j, levels in enumerate((4, 2, 7, 12, 2, 2, 10, 2, 18, 2, 2, 5, 3, 104)):
        codes = np.quantile(value := hidden(j), np.cumsum(rng.dirichlet(np.ones(levels)))[:-1]).searchsorted(value)
        risk += rng.normal(0, 0.1, levels)[codes]
        codes[rng.random(rows) < 0.05 * (j % 3 == 0)] = -1
        columns[f"kind{j}"] = pd.Categorical.from_codes(codes, [f"k{level}" for level in range(levels)])
    risk += rng.logistic(size=rows)
    return pd.DataFrame(columns).assign(target=(risk > np.quantile(risk, 1 - 0.036)).astype(int))


def shaped(rows: int, numeric: int, classes: int = 2, levels: tuple[int, ...] = (), density: float = 1) -> pd.DataFrame:
    """For timing features: any size, with classes that shrink geometrically from 9 to 1."""
    rng = np.random.default_rng(1)
    shares = np.geomspace(9, 1, classes)
    y = rng.choice(classes, rows, p=shares / shares.sum())
    values = rng.standard_t(5, (rows, numeric)) + rng.normal(0, numeric**-0.5, (classes, numeric))[y]
    frame = pd.DataFrame((values * (rng.random(values.shape) < density)).round(4)).add_prefix("x")
    nominal = {f"n{j}": [f"v{code}" for code in (rng.zipf(1.2, rows) + y) % count] for j, count in enumerate(levels)}
    return pd.concat([frame, pd.DataFrame(nominal | {"class": [f"c{label}" for label in y]}, dtype="category")], axis=1)
