"""The neural sentence models of Barnes et al. (2019): STL, MTL and LEX-EMB."""

from collections.abc import Sequence

import torch
from pydantic import Field
from torch import Tensor, nn
from torch.nn import functional as F

from core.errors import UserError
from core.lexicon.entries import Entries
from core.progress import Report
from core.scoring import macro_f1
from core.spans import Prediction
from core.systems import fitting
from core.systems.base import SENTENCES, Material
from core.systems.recurrent import BiLSTM
from core.systems.vectors import VectorOptions, Vectors, vectors_of
from core.tagger.backbone import padded
from core.tagger.pieces import batches
from core.tagger.train import LEXICON_LABELS
from core.words import forms

TASKS = (SENTENCES,)

_LONGEST = 200


class Options(fitting.Schedule, VectorOptions):
    batch: int = Field(default=64, ge=1, le=4096)
    hidden: int = Field(default=100, ge=2, le=2048)
    dropout: float = Field(default=0.3, ge=0, lt=1)
    lexicon: str | None = None


class Network(nn.Module):
    """A dense layer feeds both a softmax over word polarity and, through a BiLSTM, the labels."""

    def __init__(self, width: int, labels: int, options: Options) -> None:
        super().__init__()
        self.shared = nn.Sequential(
            nn.Dropout(options.dropout), nn.Linear(width, options.hidden), nn.ReLU()
        )
        self.reading = BiLSTM(options.hidden, options.hidden)
        self.sentence = nn.Linear(2 * options.hidden, labels)
        self.word = nn.Linear(options.hidden, len(LEXICON_LABELS))

    def sentences(self, vectors: Tensor, mask: Tensor) -> Tensor:
        states = self.reading(self.shared(vectors), mask)
        scores: Tensor = self.sentence(states.masked_fill(~mask[..., None], -1).amax(1))
        return scores

    def words(self, vectors: Tensor) -> Tensor:
        scores: Tensor = self.word(self.shared(vectors))
        return scores


def _entry_vectors(vectors: Vectors, entries: Sequence[str]) -> Tensor:
    return torch.stack([vectors(forms(entry) or [entry]).mean(0) for entry in entries])


def _word_task(network: Network, rows: Tensor, lexicon: Entries) -> tuple[list[int], fitting.Loss]:
    gold = torch.tensor([LEXICON_LABELS.index(polarity) for polarity in lexicon.values()])
    return [1] * len(gold), lambda at: F.cross_entropy(network.words(rows[at]), gold[at])


class Classifier:
    def __init__(self, name: str, options: Options, material: Material, report: Report) -> None:
        self._vectors, self._labels = vectors_of(options, report), material.labels
        lexicon, width = material.lexicon or {}, self._vectors.width
        torch.manual_seed(material.seed)
        self._tuned: dict[str, Tensor] | None = None
        if name == "lex-emb":
            self._of_words = Network(width, 1, options)
            copy = self._of_words.copy = nn.Parameter(_entry_vectors(self._vectors, list(lexicon)))
            task = _word_task(self._of_words, copy, lexicon)
            fitting.fit(self._of_words, [task], options, material.seed, report)
            self._tuned = dict(zip(lexicon, copy.detach(), strict=True))
        self._network = Network(width * (1 + bool(self._tuned)), len(self._labels), options)
        rows, table = self._encoded([example.text for example in material.examples])
        gold = torch.tensor([self._labels.index(example.label) for example in material.examples])

        def loss(batch: list[int]) -> Tensor:
            return F.cross_entropy(self._scores([rows[at] for at in batch], table), gold[batch])

        tasks: list[tuple[Sequence[int], fitting.Loss]] = [([len(row) for row in rows], loss)]
        if name == "mtl":
            self._of_words = self._network
            entries = _entry_vectors(self._vectors, list(lexicon))
            tasks.insert(0, _word_task(self._network, entries, lexicon))
        dev = self._encoded([example.text for example in material.dev]) if material.dev else None

        def quality() -> float:
            assert dev
            guesses = [prediction.label for prediction in self._predict(*dev)]
            return macro_f1([example.label for example in material.dev], guesses)

        fitting.fit(self._network, tasks, options, material.seed, report, quality if dev else None)

    def _encoded(self, sentences: Sequence[str]) -> tuple[list[list[int]], Tensor]:
        """Each sentence as rows of a table of its words' vectors."""
        places: dict[str, int] = {}
        rows = [
            [places.setdefault(form, len(places)) for form in forms(text)[:_LONGEST] or [""]]
            for text in sentences
        ]
        table = self._vectors(list(places))
        if self._tuned:
            copies = [self._tuned.get(form.lower(), table[at]) for form, at in places.items()]
            table = torch.cat([table, torch.stack(copies)], 1)
        return rows, table

    def _scores(self, rows: list[list[int]], table: Tensor) -> Tensor:
        places, mask = padded(rows)
        return self._network.sentences(F.embedding(places, table), mask)

    def predict(self, sentences: Sequence[str]) -> list[Prediction]:
        return self._predict(*self._encoded(sentences))

    @torch.no_grad()
    def _predict(self, rows: list[list[int]], table: Tensor) -> list[Prediction]:
        scores = torch.zeros(len(rows), len(self._labels))
        for batch in batches([len(row) for row in rows], 4_096):
            scores[batch] = self._scores([rows[at] for at in batch], table)
        sure, best = scores.softmax(1).max(1)
        return [
            Prediction((), (), 0.0, self._labels[label], round(confidence, 3))
            for label, confidence in zip(best.tolist(), sure.tolist(), strict=True)
        ]

    @torch.no_grad()
    def word_polarities(self, words: Sequence[str]) -> list[str]:
        scores = self._of_words.words(_entry_vectors(self._vectors, words))
        return [LEXICON_LABELS[best] for best in scores.argmax(1).tolist()]


def train(name: str, options: Options, material: Material, report: Report) -> Classifier:
    if name == "stl" and material.lexicon:
        raise UserError("stl learns from no word list. Leave out its lexicon, or use mtl.")
    if name != "stl" and not material.lexicon:
        raise UserError(f"{name} needs a word list. Write: {name} lexicon=FILE")
    return Classifier(name, options, material, report)


def seconds(name: str, options: Options, sentences: int, words: int, tested: int) -> float:
    return 3 + options.epochs * words / 70_000 * (1 + 0.7 * (name == "lex-emb")) + tested / 50_000
