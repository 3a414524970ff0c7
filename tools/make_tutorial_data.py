"""Write the tutorial's two synthetic files again: python tools/make_tutorial_data.py"""

from pathlib import Path

import numpy as np
import pandas as pd

FOLDER = Path(__file__).parent.parent / "docs" / "examples"


def students(rows: int, first_number: int, seed: int) -> pd.DataFrame:
    """Ability and effort, both hidden, drive the attributes and, with luck, the marks."""
    rng = np.random.RandomState(seed)
    ability, effort = rng.normal(size=(2, rows))

    def noisy(signal: np.ndarray, sd: float) -> np.ndarray:
        return signal + rng.normal(0, sd, rows)

    def whole(values: np.ndarray, most: int) -> np.ndarray:
        return values.clip(0, most).round().astype(int)

    job = np.digitize(noisy(-0.4 * effort, 1), [0.2, 1.2])
    mark = noisy(65 + 7.5 * ability + 7 * effort - 2 * job, 6)
    frame = pd.DataFrame(
        {
            "student_id": [f"S{first_number + place}" for place in range(rows)],
            "programme": rng.choice(["computing", "engineering", "business"], rows, p=[0.5, 0.3, 0.2]),
            "entry_grade": whole(noisy(68 + 9 * ability, 7), 100),
            "job": np.array(["no", "part-time", "full-time"])[job],
            "absences": rng.poisson(np.exp(0.9 - 0.55 * effort)),
            "quiz_average": noisy(6.6 + ability + 0.6 * effort, 1).clip(0, 10).round(1),
            "homework_done": whole(noisy(7 + 1.5 * effort, 1.3), 10),
            "exam": whole(noisy(mark, 4), 100),
            "final_mark": whole(mark, 100),
        }
    )
    frame.loc[rng.choice(rows, rows // 50, replace=False), "quiz_average"] = np.nan
    return frame


if __name__ == "__main__":
    students(600, 1001, seed=1).to_csv(FOLDER / "synthetic-last-year.csv", index=False, lineterminator="\n")
    next_term = students(120, 2001, seed=2).drop(columns=["exam", "final_mark"])
    next_term.to_csv(FOLDER / "synthetic-next-term.csv", index=False, lineterminator="\n")
