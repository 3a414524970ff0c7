import imbexplorer as imb
from imbexplorer.remedies.catalogue import REMEDIES
from imbexplorer.reports.documents.methods import methods_text
from support import synthetic


def test_the_methods_text_states_each_departure_once_and_a_project_keeps_it(tmp_path):
    results = imb.run(synthetic(), ["random-under", "all-knn", "all-knn:k=2+rose"], ["naive-bayes"], folds=2, jobs=1)
    imb.export(results, tmp_path / "study.imbx")
    for text in map(methods_text, (results, imb.open_results(tmp_path / "study.imbx"))):
        assert text.count("departs from its paper") == 2
        assert all(text.count(REMEDIES[name].departure) == 1 for name in ("all-knn", "rose"))
