"""Rewrite docs/gallery.md and its images, from the figures' declarations and the bundled samples."""

import io
from dataclasses import replace
from itertools import groupby
from pathlib import Path

from PIL import Image

import imbexplorer as imb
from imbexplorer.data.samples import SAMPLES
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.reports.figures.style import figure_bytes

DOCS = Path(__file__).parent.parent / "docs"
IMAGES = DOCS / "images" / "gallery"
DPI, COLOURS = 110, 96
INTRODUCTION = """\
# Gallery of figures

Each figure is on the Visualize tab, and `imb.figure(results, name)` draws it by the name in its heading. Here they are
as [printed](exports.md#figures-for-print), each with its caption. The data sets `course` and `fraud` are
synthetic, as are the days in Scores over time. The others are from the UCI Machine Learning Repository: German credit,
by Hans Hofmann, and glass, by B. German and Vina Spiehler.
"""
WIDE = {"bars", "forest", "before-after", "trade", "folds", "counts", "roc", "pr", "gains", "calibration", "windows"}
CHOICES = {
    "matrix": {"size": 3},
    "tree": {"depth": 2},
    "projection": {"synthetic": True, "remedy": "smote:percent=200"},
}


def studies() -> dict[str, object]:
    """By the name of the figure that needs it; "" for all others."""
    samples = {sample.name: sample for sample in SAMPLES}
    course, quick = samples["course"], ["naive-bayes", "logistic", "tree"]
    several = imb.run([each.path for each in SAMPLES], ["none", "random-under", "smote"], quick, folds=5, jobs=1)
    credit = imb.run(samples["credit"].path, ["none", "smote"], "logistic", by="housing", budget=200, jobs=1)
    fraud = imb.sample("fraud").frame
    dated = replace(imb.load(fraud.assign(day=fraud.index // 100 + 1), class_name="class"), name="fraud")
    return {
        "": imb.run(course.path, course.remedies, course.classifiers, jobs=1),
        "amount": imb.run(course.path, ["none", "smote:percent=[50,100,200]"], quick, jobs=1),
        "windows": imb.run(dated, ["none", "smote"], "logistic", time="day", folds=5, jobs=1),
        **dict.fromkeys(("subgroups", "gains", "learning"), credit),
        **dict.fromkeys(("datasets", "ranks"), several),
    }


def main() -> None:
    IMAGES.mkdir(exist_ok=True)
    for old in IMAGES.glob("*.png"):
        old.unlink()
    results, parts = studies(), [INTRODUCTION]
    for group, views in groupby(VIEWS.values(), lambda view: view.group):
        parts.append(f"## {group}\n")
        for view in views:
            columns = 2 if view.name in WIDE else 1
            shown = results.get(view.name, results[""])
            figure = imb.figure(shown, view.name, columns=columns, **CHOICES.get(view.name, {}))
            image = Image.open(io.BytesIO(figure_bytes(figure, ".png", DPI))).convert("RGB")
            image.quantize(COLOURS, Image.Quantize.MAXCOVERAGE).save(IMAGES / f"{view.name}.png", optimize=True)
            parts.append(f"### {view.title} (`{view.name}`)\n\n**{view.question}**\n")
            parts.append(f"![{view.title}](images/gallery/{view.name}.png)\n\n{figure.caption}\n")
    (DOCS / "gallery.md").write_text("\n".join(parts), "utf-8")


if __name__ == "__main__":
    main()
