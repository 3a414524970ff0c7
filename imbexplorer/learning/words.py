"""Free text as TF-IDF weights of its words, by scikit-learn."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from ..core.arrays import Array
from .state import stored

# Two letters or more. With no digits, account and telephone numbers are never words.
WORD = r"(?u)\b[^\W\d_]{2,}\b"
LEAST_ROWS = 2  # A word of one row only would be learned by heart, and may be a name.


@dataclass(frozen=True, eq=False)
class WordCounts:
    """How often each row has each word. Counting learns nothing, so all folds share it."""

    words: Array  # In alphabetical order.
    counts: Any  # Sparse, (rows, words + 1). The last column is empty, and stands for any other word.

    @classmethod
    def of(cls, texts: Array) -> WordCounts:
        from scipy.sparse import csr_matrix
        from sklearn.feature_extraction.text import CountVectorizer

        counter = CountVectorizer(token_pattern=WORD)
        if not any(map(counter.build_analyzer(), texts)):
            return cls(np.empty(0, object), csr_matrix((len(texts), 1)))
        counts = counter.fit_transform(texts)
        counts.resize(len(texts), counts.shape[1] + 1)
        return cls(counter.get_feature_names_out(), counts)

    def of_words(self, index: Array, words: tuple[str, ...]) -> Any:
        return self.counts[index][:, [self._columns.get(word, len(self.words)) for word in words]]

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {word: column for column, word in enumerate(self.words)}


@stored("vocabulary")
@dataclass(frozen=True, eq=False)
class Vocabulary:
    """The words of one text attribute that occur in most training rows."""

    attribute: str
    words: tuple[str, ...]
    idf: Array
    shares: Array  # Of the training rows that have each word.

    @classmethod
    def fit(cls, attribute: str, counted: WordCounts, train: Array, size: int) -> Vocabulary:
        from sklearn.feature_extraction.text import TfidfTransformer

        counts = counted.counts[train]
        rows = np.bincount(counts.indices, minlength=counts.shape[1])
        chosen = np.sort(np.argsort(-rows, kind="stable")[: min(size, np.count_nonzero(rows >= LEAST_ROWS))])
        idf = TfidfTransformer().fit(counts[:, chosen]).idf_ if len(chosen) else np.empty(0)
        return cls(attribute, tuple(counted.words[chosen].tolist()), idf, rows[chosen] / len(train))

    @property
    def column_names(self) -> list[str]:
        return [f'{self.attribute}: "{word}"' for word in self.words]

    def weights(self, counted: WordCounts, index: Array) -> Array:
        """A column for each word. A row with any of them has length 1."""
        from sklearn.feature_extraction.text import TfidfTransformer

        if not self.words or not len(index):
            return np.zeros((len(index), len(self.words)))
        transformer = TfidfTransformer(sublinear_tf=True)
        transformer.idf_ = self.idf
        weights: Array = transformer.transform(counted.of_words(index, self.words)).toarray()
        return weights

    def check(self, encoding: object) -> None:
        if not self.idf.shape == self.shares.shape == (len(self.words),) or not np.isfinite(self.idf).all():
            raise ValueError("the weights of words do not fit the words")
