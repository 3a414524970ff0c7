import imbexplorer as imb
from support import synthetic


def test_many_narrow_attributes_do_not_overflow():
    frame = synthetic((40, 20), numeric=300, shift=0.5).frame
    tiny = (frame.drop(columns="class") * 1e-4).assign(**{"class": frame["class"]})
    (usual,), (narrow,) = (imb.run(each, "none", "NaiveBayes", folds=2).cells for each in (frame, tiny))
    assert narrow.error is None
    assert (narrow.predicted == usual.predicted).all()
