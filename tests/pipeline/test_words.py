import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import imbexplorer as imb
from imbexplorer.core.cautions import CautionWarning
from imbexplorer.core.errors import ImbexplorerError
from imbexplorer.learning.encoding import Encoding
from imbexplorer.learning.inputs import to_matrix
from imbexplorer.learning.preparation import Preparation
from imbexplorer.learning.words import WORD

FILLER = [first + second for first in "bcdfgh" for second in ("al", "en", "ix", "or", "um")]


def messages(rows=150, seed=0):
    """Synthetic: one row in five asks for a refund."""
    rng = np.random.default_rng(seed)
    texts = [" ".join(rng.choice(FILLER, 6)) + (" Refund" if n % 5 == 0 else "") + f" {n}77" for n in range(rows)]
    names = [f"Ann Mary {FILLER[n % 30].title()}{FILLER[n // 30]}" for n in range(rows)]
    return pd.DataFrame({"who": names, "message": texts, "class": np.where(np.arange(rows) % 5, "ok", "angry")})


def roles(data):
    return {attribute.name: attribute.role for attribute in data.attributes}


def test_text_is_words_by_default_only_where_nothing_else_predicts_and_names_stay_out():
    assert roles(imb.load(messages())) == {"who": "id", "message": "words", "class": "class"}
    mixed = messages().assign(size=np.arange(150) % 7)
    assert not imb.load(mixed).attribute("message").used
    assert imb.load(mixed, edits=["role:names=message,to=words"]).attribute("message").used
    assert imb.load(mixed, edits=["drop:names=size"]).attribute("message").used
    with pytest.raises(ImbexplorerError, match="Only text"):
        imb.load(mixed, edits=["role:names=size,to=words"])


def test_weights_are_scikit_learns_from_the_training_rows_alone():
    frame = messages()
    frame.loc[100:, "message"] += " later"
    matrix, train, test = to_matrix(imb.load(frame)), np.arange(100), np.arange(100, 150)
    rows = Encoding.fit(matrix, train, Preparation()).rows(matrix, np.arange(150))
    reference = TfidfVectorizer(token_pattern=WORD, min_df=2, sublinear_tf=True).fit(frame.message[:100])
    assert rows.view == pytest.approx(reference.transform(frame.message).toarray(), abs=1e-6)
    assert "later" not in rows.prepared_anew(train, test)[1].encoding.vocabularies[0].words
    assert "later" in rows.prepared_anew(test, train)[1].encoding.vocabularies[0].words
    assert Encoding.fit(matrix, train, Preparation(vocabulary=5)).width == 5
    assert Encoding.fit(matrix, train, Preparation(select=1)).schema.numeric == ('message: "refund"',)


def test_a_study_learns_from_words_also_with_a_test_file():
    for settings in ({"folds": 3, "leak_check": True}, {"test": messages(seed=1)}):
        results = imb.run(messages(), ["smote+threshold"], ["logistic"], jobs=1, **settings)
        assert not results.cautions
        assert all(
            cell.error is None and (cell.predicted[0] == cell.holdout.actual).mean() > 0.95 for cell in results.cells
        )


def test_a_saved_model_says_that_it_holds_words_and_its_reasons_name_them(tmp_path):
    model = imb.train(messages(), "class-weight", "logistic")
    with pytest.warns(CautionWarning, match="words of the training text"):
        model.save(tmp_path / "m.imbm")
    new = pd.DataFrame({"message": ["a REFUND, bal and unheard words", "cen dix", None]})
    out = imb.load_model(tmp_path / "m.imbm").predict(new, explain=True)
    assert out.equals(model.predict(new, explain=True)) and list(out.predicted) == ["angry", "ok", "ok"]
    assert out["reason 1"][0] == 'message has "refund", like 20% of rows: raises the risk'
    assert b"Mary" not in (tmp_path / "m.imbm").read_bytes()
