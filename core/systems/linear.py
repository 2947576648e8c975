"""The linear SVMs of Barnes et al. (2019): LEXICON, BOW and BOW+LEXICON."""

import warnings
from collections import Counter
from collections.abc import Sequence

from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from core.errors import UserError
from core.lexicon.entries import Matcher
from core.progress import Report
from core.scoring import macro_f1
from core.spans import Polarity, Prediction
from core.systems.base import SENTENCES, BaseOptions, Material
from core.words import forms

TASKS = (SENTENCES,)

COUNTS_WORDS = True
"""It has no word task to test, so it is given the whole lexicon."""

_COSTS = (0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0, 3.0)


class Options(BaseOptions):
    lexicon: str | None = None


class Linear:
    def __init__(self, name: str, material: Material, report: Report) -> None:
        self._name, self._matcher = name, Matcher(material.lexicon or {})
        self._columns = DictVectorizer(sparse=True)
        rows = self._columns.fit_transform(self._features(e.text) for e in material.examples)
        rows.indices, rows.indptr = rows.indices.astype("int32"), rows.indptr.astype("int32")
        gold, costs = [e.label for e in material.examples], _COSTS if material.dev else (0.1,)
        dev = self._columns.transform([self._features(e.text) for e in material.dev] or [{}])
        fitted: list[LinearSVC] = []
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            for cost in costs:
                report("Training", len(fitted) / len(costs))
                fitted.append(LinearSVC(C=cost, random_state=material.seed).fit(rows, gold))
        truth = [example.label for example in material.dev] or [None]
        self._svm = max(fitted, key=lambda svm: macro_f1(truth, list(svm.predict(dev))))

    def _features(self, text: str) -> dict[str, float]:
        """LEXICON has the sign of the word at each place. The others count words."""
        lowered = [form.lower() for form in forms(text)]
        found = list(self._matcher.among(lowered))
        if self._name == "lexicon":
            signs = {str(at): 1.0 if p is Polarity.POSITIVE else -1.0 for at, _, p in found}
            return signs or {"0": 0.0}
        counts = Counter(lowered)
        if self._name == "bow+lexicon":
            counts.update(f"{polarity} words" for *_, polarity in found)
        return dict(counts)

    def predict(self, sentences: Sequence[str]) -> list[Prediction]:
        labels = self._svm.predict(self._columns.transform(map(self._features, sentences)))
        return [Prediction((), (), 0.0, str(label)) for label in labels]


def train(name: str, options: Options, material: Material, report: Report) -> Linear:
    if "lexicon" in name and not material.lexicon:
        raise UserError(f"{name} needs a word list. Write: {name} lexicon=FILE")
    return Linear(name, material, report)


def seconds(name: str, options: Options, sentences: int, words: int, tested: int) -> float:
    return 0.5 + (words + tested) / 30_000
