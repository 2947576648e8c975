"""Tuning every weight of an encoder, by default as Rønningstad (2020) did."""

from collections.abc import Sequence
from contextlib import AbstractContextManager
from typing import Any

import torch
from pydantic import Field
from torch import nn
from torch.nn import functional as F

from core.errors import UserError
from core.progress import Report
from core.systems import fitting
from core.systems.base import TARGETS, Material
from core.tagger import crf
from core.tagger.adapter import Adapter, Setup
from core.tagger.backbone import emissions, padded
from core.tagger.checkpoint import Checkpoint, checkpoint_of
from core.tagger.decoding import Scored
from core.tagger.device import Device, select_device
from core.tagger.pieces import Splitter, Window
from core.tagger.predict import Tagger

TASKS = (TARGETS,)


class Options(fitting.Schedule):
    encoder: str = "m-bert"
    epochs: int = Field(default=8, ge=1, le=1000)
    optimiser: fitting.Optimiser = "adamw"
    learning_rate: float = Field(default=4e-5, gt=0, le=10)
    decay: float | None = Field(default=None, ge=0)
    weight_decay: float = Field(default=1e-3, ge=0)
    boundaries: bool = False
    pretrain: int = Field(default=0, ge=0, le=1000)


def pretrained(kind: str, checkpoint: Checkpoint, device: Device) -> Any:
    """A `transformers` model of this Auto class, ready to be trained."""
    import transformers

    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        model = getattr(transformers, kind).from_pretrained(
            checkpoint.folder,
            dtype=torch.float32,
            use_safetensors=True,
            trust_remote_code=False,
            # torch's fused attention is much slower to train on a CPU.
            attn_implementation="eager" if device.name == "cpu" else None,
        )
    except (ValueError, OSError) as error:
        raise UserError(
            f"{checkpoint.name} is damaged or of the wrong kind for this. Choose another model."
        ) from error
    return model.to(device.name)


def mixed_precision(device: Device) -> AbstractContextManager[Any]:
    return torch.autocast(device.name, torch.bfloat16, enabled=device.dtype == torch.bfloat16)


class Network(nn.Module):
    """Of the piece embeddings, only the rows that training meets can change, so only they count."""

    def __init__(self, encoder: Any, used: torch.Tensor) -> None:
        super().__init__()
        self.encoder = encoder
        table = encoder.get_input_embeddings().requires_grad_(False).weight
        self.rows = nn.Parameter(table[used].clone())
        self.places = torch.full((len(table),), -1).index_put((used,), torch.arange(len(used)))
        self.head = fitting.blank_head(encoder.config.hidden_size).to(table.device)
        self.transitions = nn.Parameter(torch.zeros(len(crf.TAGS), len(crf.TAGS)))

    def forward(self, ids: torch.Tensor, real: torch.Tensor) -> torch.Tensor:
        places, ids, real = (t.to(self.rows.device) for t in (self.places[ids], ids, real))
        tuned = F.embedding(places.clamp(min=0), self.rows)
        vectors = torch.where(
            places[..., None] >= 0, tuned, self.encoder.get_input_embeddings()(ids)
        )
        hidden: torch.Tensor = self.encoder(inputs_embeds=vectors, attention_mask=real.long())[0]
        return hidden


class TunedTagger(Tagger):
    def __init__(self, checkpoint: Checkpoint, settings: dict[str, Any]) -> None:
        """`settings` has the options, and as `pieces` the rows of the embeddings that learn."""
        self._device, self._splitter = select_device(), Splitter(checkpoint)
        encoder = pretrained("AutoModel", checkpoint, self._device)
        self.network = Network(encoder, torch.tensor(settings["pieces"])).eval()
        setup = Setup(checkpoint.name, checkpoint.revision, 0, system="full", settings=settings)
        super().__init__(setup, self.network.transitions, self._device.batch)

    @property
    def adapter(self) -> Adapter:
        learnt = {name: w.data for name, w in self.network.named_parameters() if w.requires_grad}
        return Adapter(self.setup, learnt, {})

    def windows(self, sentences: Sequence[str]) -> list[Window]:
        return self._splitter.windows(sentences)

    def score(self, windows: Sequence[Window]) -> Scored:
        with mixed_precision(self._device):
            hidden = self.network(*padded([window.ids for window in windows]))
        hidden = F.dropout(hidden, 0.1, self.network.training)
        head = dict(self.network.head.named_parameters("head"))
        return Scored(windows, *emissions(hidden, windows, head))


def train(name: str, options: Options, material: Material, report: Report) -> TunedTagger:
    checkpoint = checkpoint_of(options.encoder, None, report)
    windows = Splitter(checkpoint).windows([example.text for example in material.examples])
    pieces = sorted({piece for window in windows for piece in window.ids})
    torch.manual_seed(material.seed)
    tagger = TunedTagger(checkpoint, options.model_dump() | {"pieces": pieces})
    task = fitting.tagging(tagger, material.examples, options.batch)
    fitting.fit(tagger.network, [task], options, material.seed, report)
    return tagger


def load(adapter: Adapter, report: Report) -> TunedTagger:
    setup = adapter.setup
    tagger = TunedTagger(checkpoint_of(setup.encoder, setup.revision, report), setup.settings)
    tagger.network.load_state_dict(adapter.weights, strict=False)
    return tagger


def seconds(name: str, options: Options, sentences: int, words: int, tested: int) -> float:
    return 6 + options.epochs * words / 330 + tested / 1_300
