"""Continued masked-language-model training of an encoder on unlabelled sentences."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from core import starters
from core.errors import UserError
from core.progress import Report
from core.systems import fitting
from core.systems.full import mixed_precision, pretrained
from core.tagger.adapter import Adapter
from core.tagger.backbone import load_backbone, padded
from core.tagger.calibrate import calibrated
from core.tagger.checkpoint import checkpoint_of, fetch
from core.tagger.device import select_device
from core.tagger.pieces import Splitter
from core.tagger.tokenizer import load_auto_tokenizer

MASKED = 0.15


def pretrain(
    model: str, sentences: Sequence[str], epochs: int, folder: Path, report: Report
) -> None:
    """Write the model's encoder, further trained, to `folder`. A starter's adapter goes with it."""
    file = starters.adapter_file(model)
    adapter = Adapter.load(file).continuable(model) if file else None
    source = (adapter.setup.encoder, adapter.setup.revision) if adapter else (model, None)
    checkpoint, device = checkpoint_of(*source, report), select_device()
    tokenizer = load_auto_tokenizer(checkpoint)
    if tokenizer.mask_token_id is None:
        raise UserError(f"{model} has no mask token. Choose a BERT-like model.")
    torch.manual_seed(0)
    network = pretrained("AutoModelForMaskedLM", checkpoint, device)
    network.get_input_embeddings().requires_grad_(False)
    windows = Splitter(checkpoint).windows(sentences)
    chosen = torch.zeros(0, dtype=torch.bool)

    def only_chosen(module: Any, inputs: Any, output: Any) -> None:
        """Scoring the whole vocabulary costs more than the encoder, so spare it elsewhere."""
        output["last_hidden_state"] = output["last_hidden_state"][chosen][None]

    def loss(rows: list[int]) -> Tensor:
        nonlocal chosen
        ids, real = (part.to(device.name) for part in padded([windows[at].ids for at in rows]))
        inner = real & real.roll(-1, 1)
        inner[:, 0] = inner[:, -1] = False
        draws = torch.rand(ids.shape, device=ids.device).masked_fill(~inner, 1)
        chosen = (draws < MASKED) | (draws == draws.min())
        hidden = ids.masked_fill(draws < 0.85 * MASKED, tokenizer.mask_token_id)
        with mixed_precision(device):
            scores = network(hidden, attention_mask=real.long()).logits[0]
        return F.cross_entropy(scores.float(), ids[chosen])

    network.base_model.register_forward_hook(only_chosen)
    schedule = fitting.Schedule(epochs=epochs, optimiser="adamw", learning_rate=2e-5, decay=None)
    fitting.fit(network, [([len(window.ids) for window in windows], loss)], schedule, 0, report)
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    if adapter:
        moved = replace(adapter.setup, encoder=str(folder.resolve()), revision=None)
        adapter = replace(adapter, setup=moved, ranges={})
        adapter = calibrated(load_backbone(fetch(str(folder))), adapter, sentences)
        adapter.save(folder / starters.ADAPTER)


def seconds(epochs: int, words: int) -> float:
    return 15 + epochs * words / 330
