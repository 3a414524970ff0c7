"""Write resources/samples again: python tools/make_samples.py [FOLDER WITH credit-g.arff AND glass.arff]

Two samples are generated. The UCI rows come from the examples of Debian's `weka` package.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from imbexplorer.data.dataset import Dataset
from imbexplorer.data.io.reading import from_frame, read
from imbexplorer.data.io.writing import write
from imbexplorer.data.samples import SAMPLES


def course() -> Dataset:
    """Ability and effort, both hidden, drive the attributes and, with luck, the result."""
    rng = np.random.RandomState(7)
    rows = 151
    ability, effort = rng.normal(size=(2, rows))

    def noisy(signal: np.ndarray, sd: float) -> np.ndarray:
        return signal + rng.normal(0, sd, rows)

    job = np.digitize(noisy(-0.4 * effort, 1), [0.2, 1.2])
    frame = pd.DataFrame(
        {
            "entry_grade": noisy(68 + 9 * ability, 7).clip(40, 100).round(),
            "attendance": noisy(80 + 10 * effort, 8).clip(30, 100).round(),
            "quiz_average": noisy(6.6 + 1.0 * ability + 0.6 * effort, 1.0).clip(0, 10).round(1),
            "assignments_done": noisy(7.5 + 1.5 * effort, 1.3).clip(0, 10).round(),
            "forum_posts": rng.poisson(np.exp(noisy(1.1 + 0.35 * effort, 0.5))),
            "programme": pd.Categorical(rng.choice(["computing", "engineering", "business"], rows, p=[0.5, 0.3, 0.2])),
            "job": pd.Categorical.from_codes(job, ["none", "part-time", "full-time"]),
            "repeating": pd.Categorical.from_codes((noisy(-0.7 * ability, 1) > 1.3).astype(int), ["no", "yes"]),
        }
    )
    frame.loc[rng.choice(rows, 4, replace=False), "quiz_average"] = np.nan
    rank = noisy(ability + 0.9 * effort - 0.2 * job, 0.8).argsort().argsort()
    frame["result"] = pd.Categorical.from_codes((rank < 36).astype(int), ["high", "low"])
    return from_frame(frame)


def fraud() -> Dataset:
    """Two kinds of fraud, stolen cards and small online trials, each resembling some honest payments."""
    rng = np.random.RandomState(11)
    kind = rng.permutation(np.repeat([0, 1, 2], [2940, 35, 25]))

    def by_kind(honest: float, stolen: float, trial: float) -> np.ndarray:
        return np.array([honest, stolen, trial])[kind]

    def flag(*chances: float) -> np.ndarray:
        return (rng.random_sample(len(kind)) < by_kind(*chances)).astype(int)

    amount = rng.lognormal(by_kind(3.4, 4.9, 2.0), 1.0)
    frame = pd.DataFrame(
        {
            "amount": amount.round(2),
            "times_usual_amount": (amount / rng.lognormal(3.4 + 0.4 * (np.log(amount) - 3.4), 0.6)).round(2),
            "hour": np.floor(rng.normal(by_kind(14, 20, 4), 4.5) % 24),
            "km_from_home": rng.lognormal(by_kind(2.0, 3.6, 2.2), 1.2).round(1),
            "minutes_since_last": rng.lognormal(by_kind(6.0, 4.6, 3.6), 1.4).round(),
            "payments_last_day": rng.poisson(by_kind(2.0, 3.6, 5.0)),
            "card_age_months": rng.gamma(2.5, by_kind(14, 12, 9)).round(),
            "channel": pd.Categorical.from_codes(flag(0.35, 0.3, 0.95), ["shop", "online"]),
            "new_merchant": pd.Categorical.from_codes(flag(0.25, 0.75, 0.8), ["no", "yes"]),
            "class": pd.Categorical.from_codes((kind > 0).astype(int), ["genuine", "fraud"]),
        }
    )
    return from_frame(frame)


def main(examples: Path) -> None:
    datasets = {
        "course": course(),
        "fraud": fraud(),
        "credit": read(examples / "credit-g.arff"),
        "glass": read(examples / "glass.arff"),
    }
    for sample in SAMPLES:
        relation = sample.name + ("-synthetic" if sample.credit.startswith("Synthetic") else "")
        write(replace(datasets[sample.name], relation=relation), sample.path, comment=sample.credit)


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) > 1 else "/usr/share/doc/weka/examples"))
