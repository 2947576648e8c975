"""Saving a version as an ordinary `transformers` token-classification folder."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional as F

from core.scoring import bio_tags
from core.tagger import crf
from core.tagger.encoder import BERT_ROLES, is_bert
from core.tagger.pieces import WINDOW
from core.tagger.predict import AdapterTagger
from core.tagger.tokenizer import load_auto_tokenizer


def save_transformers(tagger: AdapterTagger, sentences: Sequence[str], folder: Path) -> None:
    """Merge the adapter into the encoder, and fit its head to do without the CRF on these."""
    from transformers import AutoModelForTokenClassification, logging

    logging.set_verbosity_error()
    logging.disable_progress_bar()
    checkpoint, adapter = tagger.backbone.checkpoint, tagger.adapter
    own = is_bert(checkpoint)
    depth: dict[str, Any] = {"num_hidden_layers": adapter.setup.depth} if own else {}
    model = AutoModelForTokenClassification.from_pretrained(
        checkpoint.folder,
        id2label=dict(enumerate(crf.TAGS)),
        label2id={tag: number for number, tag in enumerate(crf.TAGS)},
        ignore_mismatched_sizes=True,
        use_safetensors=True,
        trust_remote_code=False,
        dtype=torch.float32,
        **depth,
    ).requires_grad_(False)
    weights = adapter.weights
    for name in (name.removesuffix(".a") for name in weights if name.endswith(".a")):
        block, _, role = name.partition(".")
        paths = [f"encoder.layer.{block}.{part}" for part in BERT_ROLES[role]] if own else [role]
        update = weights[f"{name}.b"] @ weights[f"{name}.a"]
        for path, part in zip(paths, update.chunk(len(paths)), strict=True):
            model.base_model.get_submodule(path).weight += part
    tokenizer = load_auto_tokenizer(checkpoint)
    states: list[Tensor] = []
    tags: list[int] = []
    for text, targets in zip(sentences, tagger.targets(sentences), strict=True):
        pieces = tokenizer(text, truncation=True, max_length=WINDOW, return_offsets_mapping=True)
        states.append(model.base_model(torch.tensor([pieces["input_ids"]]))[0][0, 1:-1])
        tags += map(crf.TAGS.index, bio_tags(pieces["offset_mapping"][1:-1], targets))
    head = _plain_head(torch.cat(states), torch.tensor(tags), weights)
    model.classifier.load_state_dict(head)
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)


def _plain_head(states: Tensor, tags: Tensor, weights: Mapping[str, Tensor]) -> dict[str, Tensor]:
    """The nearest head whose best tag for each piece is the CRF's.

    As trained, the head scores freely the tags that the CRF rules out, and pieces it never reads.
    """
    weight, bias = weights["head.weight"], weights["head.bias"].clone().requires_grad_()
    change = torch.zeros_like(weight, requires_grad=True)
    optimiser = torch.optim.LBFGS([change, bias], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimiser.zero_grad()
        wrong = F.cross_entropy(F.linear(states, weight + change, bias), tags)
        (total := wrong + 0.01 * change.square().sum()).backward()
        return total

    optimiser.step(loss)
    return {"weight": (weight + change).detach(), "bias": bias.detach()}
