"""The BiLSTM-CRF with character features, in the shape of Rønningstad (2020)."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import torch
from pydantic import Field
from torch import Tensor, nn

from core.progress import Report
from core.scoring import score
from core.systems import fitting
from core.systems.base import TARGETS, Material
from core.systems.recurrent import BiLSTM
from core.systems.vectors import VectorOptions, Vectors, vectors_of
from core.tagger import crf
from core.tagger.adapter import Adapter, Setup
from core.tagger.backbone import padded
from core.tagger.decoding import Scored
from core.tagger.pieces import Window, cut
from core.tagger.predict import Tagger
from core.words import words

TASKS = (TARGETS,)

_CHARACTERS = 512
"""Characters share this many embeddings by their code points, so any script has some."""


class Options(fitting.Schedule, VectorOptions):
    epochs: int = Field(default=12, ge=1, le=1000)
    learning_rate: float = Field(default=3e-3, gt=0, le=10)
    decay: float = Field(default=0.2, ge=0)
    hidden: int = Field(default=180, ge=2, le=2048)
    dropout: float = Field(default=0.4, ge=0, lt=1)
    boundaries: bool = False


@dataclass(frozen=True, slots=True)
class Worded(Window):
    forms: list[str]


class Network(nn.Module):
    def __init__(self, width: int, options: Options) -> None:
        super().__init__()
        self.characters = nn.Embedding(_CHARACTERS, 35)
        self.spelling = BiLSTM(35, 20)
        self.reading = BiLSTM(width + 40, options.hidden // 2)
        self.dropout = nn.Dropout(options.dropout)
        self.head = fitting.blank_head(options.hidden // 2 * 2)
        self.transitions = nn.Parameter(torch.zeros(len(crf.TAGS), len(crf.TAGS)))

    def forward(self, forms: list[str], vectors: Tensor, rows: Tensor, mask: Tensor) -> Tensor:
        """`rows` are positions among the batch's distinct `forms`, which are spelt once each."""
        clipped = (form if len(form) <= 14 else form[:7] + form[-7:] for form in forms)
        letters, real = padded([[ord(c) % _CHARACTERS for c in form] for form in clipped])
        states = self.spelling(self.characters(letters), real)
        last = states[torch.arange(len(forms)), real.sum(1) - 1]
        known = torch.cat([vectors, last[:, :20], states[:, 0, 20:]], 1)
        read = self.reading(self.dropout(nn.functional.embedding(rows, known)), mask)
        scores: Tensor = self.head(self.dropout(read))
        return scores


class RecurrentTagger(Tagger):
    def __init__(self, options: Options, vectors: Vectors) -> None:
        self.network, self._vectors = Network(vectors.width, options).eval(), vectors
        details = options.model_dump()
        setup = Setup(options.vectors, None, 0, system="bilstm-crf", settings=details)
        super().__init__(setup, self.network.transitions, 4_096)

    @property
    def adapter(self) -> Adapter:
        return Adapter(self.setup, dict(self.network.state_dict()), {})

    def windows(self, sentences: Sequence[str]) -> list[Window]:
        return [
            Worded(w.sentence, w.ids, w.words, w.firsts, w.owned, [text[a:b] for a, b in w.words])
            for sentence, text in enumerate(sentences)
            for units in [words(text)]
            for w in cut(sentence, units, [[0]] * len(units))
        ]

    def score(self, windows: Sequence[Window]) -> Scored:
        places: dict[str, int] = {}
        rows, mask = padded(
            [
                [places.setdefault(form, len(places)) for form in window.forms]
                for window in windows
                if isinstance(window, Worded)
            ]
        )
        forms = list(places)
        return Scored(windows, self.network(forms, self._vectors(forms), rows, mask), mask)


def train(name: str, options: Options, material: Material, report: Report) -> RecurrentTagger:
    vectors = vectors_of(options, report)
    torch.manual_seed(material.seed)
    tagger = RecurrentTagger(options, vectors)
    task = fitting.tagging(tagger, material.examples, options.batch)
    quality = partial(_f1, tagger, material) if material.dev else None
    fitting.fit(tagger.network, [task], options, material.seed, report, quality)
    return tagger


def _f1(tagger: Tagger, material: Material) -> float:
    predicted = tagger.targets([example.text for example in material.dev])
    return score([example.targets for example in material.dev], predicted).f1


def load(adapter: Adapter, report: Report) -> RecurrentTagger:
    options = Options.model_validate(adapter.setup.settings)
    tagger = RecurrentTagger(options, vectors_of(options, report))
    tagger.network.load_state_dict(adapter.weights)
    return tagger


def seconds(name: str, options: Options, sentences: int, words: int, tested: int) -> float:
    return 3 + options.epochs * (words / 25_000 + sentences / options.batch / 150) + tested / 30_000
