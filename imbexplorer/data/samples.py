"""The data sets that come with the program, each with a study ready to run."""

from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

_FOLDER = Path(str(files("imbexplorer.resources"))) / "samples"
_STUDY_A = ("none", "spread:ratio=1", "smote:percent=200"), ("knn", "mlp", "naive-bayes", "svm", "tree")
_STUDY_B = ("none", "nearmiss", "random-under", "smote", "adasyn"), ("logistic", "forest")
_SYNTHETIC = "Synthetic: generated for this program. It describes no real {}."


@dataclass(frozen=True)
class Sample:
    name: str
    title: str
    description: str
    credit: str
    path: Path
    remedies: tuple[str, ...]
    classifiers: tuple[str, ...]


SAMPLES = (
    Sample(
        "course",
        "Students at risk (synthetic)",
        "151 students, 36 of them with a low result. Five classifiers, with and without resampling.",
        _SYNTHETIC.format("students"),
        _FOLDER / "course.arff",
        *_STUDY_A,
    ),
    Sample(
        "fraud",
        "Card fraud (synthetic)",
        "3,000 payments, 2% of them fraud. Logistic regression and a forest under four samplers.",
        _SYNTHETIC.format("payments"),
        _FOLDER / "fraud.arff",
        *_STUDY_B,
    ),
    Sample(
        "credit",
        "German credit",
        "1,000 loans, 300 of them bad, with numeric and nominal attributes.",
        "Hans Hofmann, Statlog (German Credit Data), UCI Machine Learning Repository.",
        _FOLDER / "credit.arff",
        ("none", "random-under", "smote", "class-weight"),
        ("logistic", "naive-bayes", "forest"),
    ),
    Sample(
        "glass",
        "Glass identification",
        "214 fragments in six classes of 9 to 76 rows.",
        "B. German and Vina Spiehler, Glass Identification, UCI Machine Learning Repository.",
        _FOLDER / "glass.arff",
        ("none", "random-over", "smote"),
        ("knn", "tree", "forest"),
    ),
)
