import pytest

from imbexplorer.study.forecast import Forecast
from imbexplorer.study.schedule import Batch
from imbexplorer.study.study import CellKey


def folds(classifier, estimate, count=10):
    return [Batch((CellKey("data", "none", classifier),), (0, fold), estimate, 0) for fold in range(count)]


def test_each_cell_is_corrected_by_its_own_folds():
    forecast, slow, quick = Forecast(), folds("svm", 10), folds("knn", 10)
    assert forecast.outlook({}, slow + quick, 2) == (0, None)
    forecast.record(slow[0], 50)
    forecast.record(quick[0], 1)
    assert forecast.outlook({}, slow[1:] + quick[1:], 2) == pytest.approx((0.1, 9 * 51 / 2))
    assert forecast.outlook({}, slow[1:], 1).seconds_left == pytest.approx(9 * 50)
    assert forecast.outlook({}, quick[1:], 1).seconds_left == pytest.approx(9 * 1)


def test_a_slow_start_misleads_neither_its_own_cell_nor_the_others():
    forecast, quick, later = Forecast(), folds("knn", 0.01), folds("svm", 10)
    forecast.record(quick[0], 1)
    forecast.record(quick[1], 0.01)
    assert forecast.outlook({}, quick[2:], 1).seconds_left == pytest.approx(0.08)
    assert 100 < forecast.outlook({}, later, 1).seconds_left < 150


def test_a_slow_machine_lengthens_the_cells_that_have_not_begun():
    forecast = Forecast()
    for batch in folds("knn", 10):
        forecast.record(batch, 30)
    assert forecast.outlook({}, folds("svm", 10), 1).seconds_left == pytest.approx(300, rel=0.05)


def test_the_last_task_counts_down_alone_and_an_overdue_one_is_not_called_finished():
    forecast, (first, last) = Forecast(), folds("svm", 10, 2)
    forecast.record(first, 20)
    assert forecast.outlook({last: 5}, [], 8) == pytest.approx((0.5, 15))
    assert forecast.outlook({last: 60}, [], 8) == pytest.approx((0.5, 20))
