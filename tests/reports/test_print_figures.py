import io
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from matplotlib.colors import to_hex
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text
from PIL import Image

import imbexplorer as imb
from imbexplorer.cli import main
from imbexplorer.reports.figures.gallery import VIEWS
from imbexplorer.reports.figures.marks import hatches, lightness
from imbexplorer.reports.figures.style import PAGE_HEIGHT, figure_bytes
from imbexplorer.reports.palette import NEUTRAL, remedy_colour
from support import synthetic

LABELS = ["passed the course at the first sitting", "did not reach the pass mark by June"]


@pytest.fixture(scope="module")
def wordy():
    data = synthetic((90, 40), nominal=1, shift=1, labels=LABELS, name="students")
    remedies = ["none", "smote:percent=200,k=3", "random-under:ratio=1.5"]
    return imb.run(data, remedies, ["naive-bayes", "tree"], folds=3, budget=20, by="n0", jobs=1)


@pytest.fixture(scope="module")
def timed():
    data = synthetic((150, 60), shift=1, labels=LABELS, name="students")
    return imb.run(data, ["none", "smote"], ["naive-bayes"], time="x0", folds=3, jobs=1)


@pytest.fixture(scope="module")
def many():
    remedies = ["none", "random-under:ratio=[1,1.1,1.2,1.3,1.4,1.5,1.6]", "balanced-forest"]
    return imb.run(synthetic((60, 30)), remedies, ["naive-bayes", "knn:k=[1,3,5,7]"], folds=2, jobs=1)


def written(figure):
    """The texts that are drawn."""
    unseen = set()
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        low, high = sorted(axis.get_view_interval())
        shown = [tick for tick in axis.get_major_ticks() if axis.axes.axison and low <= tick.get_loc() <= high]
        unseen |= {tick.label1 for tick in axis.majorTicks if tick not in shown}
    return [
        text for text in figure.findobj(Text) if text.get_visible() and text.get_text().strip() and text not in unseen
    ]


def look(handle):
    """A legend key in black and white: its pattern, and its grey."""
    if isinstance(handle, Line2D):
        return (handle.get_marker(), handle.get_linestyle(), handle.get_linewidth()), lightness(handle.get_color())
    return handle.get_hatch() or "", lightness(to_hex(handle.get_facecolor()))


@pytest.mark.parametrize("columns", [1, 2])
@pytest.mark.parametrize("name", VIEWS)
def test_a_figure_is_ready_for_print(name, columns, wordy, timed, several):
    results = next(each for each in (wordy, timed, several) if not VIEWS[name].lacks(each))
    figure = imb.figure(results, name, columns=columns, size=2, depth=2)
    figure.canvas.draw()
    assert figure.get_figwidth() in (3.3, 6.25)[columns - 1 :] and figure.get_figheight() <= PAGE_HEIGHT
    assert not figure.get_suptitle() and " Data: s" in figure.caption and ":percent" not in figure.caption
    texts = written(figure)
    assert min(text.get_fontsize() for text in texts) >= 8
    assert not [text for text in texts if "…" in text.get_text() or "random-under" in text.get_text()]
    boxes = {text: Text.get_window_extent(text).padded(-1.5) for text in texts}
    assert not [text for text, box in boxes.items() if not all(figure.bbox.contains(*at) for at in box.corners())]
    assert not [pair for pair in combinations(texts, 2) if boxes[pair[0]].overlaps(boxes[pair[1]])]
    for label in (text for text in texts if isinstance(text, Annotation)):
        for line in label.axes.lines:
            assert not line.get_transform().transform_path(line.get_path()).intersects_bbox(boxes[label], False), label
    for legend in figure.legends:
        for (pattern, grey), (other_pattern, other_grey) in combinations(map(look, legend.legend_handles), 2):
            assert pattern != other_pattern or abs(grey - other_grey) >= 20


def test_a_figure_keeps_one_column_unless_it_cannot_be_read_there(wordy):
    widths = {name: imb.figure(wordy, name, columns=1).get_figwidth() for name in ("bars", "forest", "roc", "matrix")}
    assert widths == {"bars": 3.3, "forest": 3.3, "roc": 3.3, "matrix": 6.25}
    with pytest.raises(imb.ImbexplorerError, match="1 or 2 columns"):
        imb.figure(wordy, columns=3)


@pytest.mark.parametrize("name", ["bars", "forest", "accuracy"])
def test_forty_cells_and_an_own_learner_fit_a_page(name, many):
    assert imb.figure(many, name, columns=2).get_figheight() <= PAGE_HEIGHT


def test_remedies_differ_in_grey_or_in_hatching():
    colours = [NEUTRAL, *map(remedy_colour, range(5))]
    greys = [np.asarray(Image.new("RGB", (1, 1), colour).convert("L"), int).item() for colour in colours]
    for (grey, hatch), (other_grey, other_hatch) in combinations(zip(greys, hatches(colours), strict=True), 2):
        assert hatch != other_hatch or abs(grey - other_grey) > 35
    assert min(abs(one - other) for one, other in combinations(greys[:3], 2)) > 15


def test_the_caption_has_what_print_leaves_out_and_a_caution_stays(course, optimistic):
    caption = imb.figure(course, "bars", metric="f1", columns=2).caption
    assert caption.startswith("F-measure (low) of each classifier under each remedy. Lines show ± one standard")
    assert caption.endswith("Data: course; 10-fold cross-validation.")
    figure = imb.figure(optimistic, "bars", columns=1)
    assert "resampled before the split" in figure.get_supxlabel().replace("\n", " ").lower()
    assert "resampled before the split" in figure.caption.lower() and "deviation" not in figure.caption


def test_a_png_states_its_size_on_paper(course):
    image = Image.open(io.BytesIO(figure_bytes(imb.figure(course, "roc", columns=1), ".png")))
    assert image.width / image.info["dpi"][0] == pytest.approx(3.3, abs=0.01)


def test_the_gallery_has_every_figure_and_is_light():
    docs = Path(__file__).parents[2] / "docs"
    page = (docs / "gallery.md").read_text("utf-8")
    for view in VIEWS.values():
        assert view.question and f"### {view.title} (`{view.name}`)\n\n**{view.question}**" in page
    assert sum((docs / "images" / "gallery" / f"{name}.png").stat().st_size for name in VIEWS) < 1_500_000


@pytest.fixture
def few_figures(monkeypatch):
    for name in VIEWS.keys() - {"classes", "amount", "confusion", "ranks"}:
        monkeypatch.delitem(VIEWS, name)


def test_all_figures_go_to_a_folder_with_their_captions(several, few_figures, tmp_path):
    results, folder = replace(several, cells=several.cells[:6]), tmp_path / "figures"
    paths = imb.export_figures(results, folder, format="svg", columns=1)
    assert {"1-set-0-classes.svg", "2-set-1-confusion.svg", "ranks.svg"} <= {path.name for path in paths}
    assert set(folder.iterdir()) == {*paths, folder / "captions.txt"}
    captions = (folder / "captions.txt").read_text("utf-8")
    assert "2-set-1-classes.svg (84 mm wide)\nRows in each class. Data: set 1.\n" in captions
    assert "Not drawn: 6-set-5-confusion.svg" in captions


def test_a_changed_figure_stops_the_folder_before_anything_is_written(course, few_figures, tmp_path):
    first, *_, last = imb.export_figures(course, tmp_path, format="svg")
    imb.export_figures(course, tmp_path, format="svg")
    last.write_text("retouched")
    first.unlink()
    with pytest.raises(imb.ImbexplorerError, match="has changed since"):
        imb.export_figures(course, tmp_path, format="svg")
    assert last.read_text() == "retouched" and not first.exists()
    imb.export_figures(course, tmp_path, format="svg", overwrite=True)
    assert "<svg" in last.read_text("utf-8")
    for folder, options, why in (
        (last, {}, "a file, not a folder"),
        (tmp_path / "a" / "b", {}, "does not exist"),
        (tmp_path, {"format": "gif"}, "png, svg, pdf"),
    ):
        with pytest.raises(imb.ImbexplorerError, match=why):
            imb.export_figures(course, folder, **options)


def test_imbx_saves_the_folder_and_refuses_before_it_runs(few_figures, tmp_path, capsys):
    imb.save(synthetic(), data := tmp_path / "data.csv")
    command = ["run", str(data), "-c", "naive-bayes", "--folds", "2", "--jobs", "1", "--figure-format", "pdf"]
    assert main(command) == 2 and "needs --figures" in capsys.readouterr().err
    command += ["--figures", str(tmp_path / "figures"), "--figure-columns", "1"]
    assert main(command) == 0 and "Saved 2 figures" in capsys.readouterr().err
    assert b"/MediaBox [ 0 0 237.6 " in (tmp_path / "figures" / "confusion.pdf").read_bytes()
    (tmp_path / "figures" / "captions.txt").write_text("my own words")
    assert main(command) == 2
    assert "--overwrite" in (refusal := capsys.readouterr().err) and "combinations done" not in refusal
