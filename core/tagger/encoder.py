"""Frozen encoders whose linear layers can be swapped for adapted or quantised ones."""

import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Protocol

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional as F

from core.errors import UserError
from core.tagger.checkpoint import Checkpoint
from core.tagger.device import Device
from core.tagger.hub import WEIGHTS

Layer = Callable[[Tensor], Tensor]


@dataclass(frozen=True)
class Dense:
    """A linear layer, with the GELU after it where it has one."""

    weight: Tensor
    bias: Tensor | None
    gelu: bool = False

    def __call__(self, x: Tensor, update: Tensor | None = None) -> Tensor:
        y = F.linear(x, self.weight, self.bias)
        y = y if update is None else y + update
        return F.gelu(y) if self.gelu else y


class Encoder(Protocol):
    width: int
    depth: int
    layers: dict[str, Dense]
    """Every linear layer, named by its block's number, a dot and its role."""
    pieces: Tensor
    """The input embeddings."""

    def embed(self, ids: Tensor) -> Tensor: ...

    def run(
        self, hidden: Tensor, mask: Tensor, blocks: range, layers: Mapping[str, Layer]
    ) -> Tensor:
        """Pass a padded batch through these blocks, using `layers` in place of the encoder's."""


def block_of(layer: str) -> int:
    return int(layer.partition(".")[0])


def is_bert(checkpoint: Checkpoint) -> bool:
    config = checkpoint.config
    return bool(
        config.get("model_type") in ("bert", "roberta", "xlm-roberta", "camembert")
        and config.get("hidden_act") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
    )


def load_encoder(checkpoint: Checkpoint, device: Device) -> Encoder:
    return Bert(checkpoint, device) if is_bert(checkpoint) else AnyEncoder(checkpoint, device)


BERT_ROLES = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "out": ("attention.output.dense",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
}


class Bert:
    """The BERT and RoBERTa family, read straight from the weights file.

    This spares the seconds that importing `transformers` takes, and leaves the word embeddings,
    most of a multilingual model, on disk until they are looked up.
    """

    def __init__(self, checkpoint: Checkpoint, device: Device) -> None:
        config = checkpoint.config
        self.width: int = config["hidden_size"]
        self.depth: int = config["num_hidden_layers"]
        self._heads: int = config["num_attention_heads"]
        self._eps: float = config["layer_norm_eps"]
        self._device = device
        with safe_open(checkpoint.folder / WEIGHTS, "pt") as file:
            keys = {_plain(key): key for key in file.keys()}  # noqa: SIM118
            stored = {name: file.get_tensor(key) for name, key in keys.items()}

        def pair(*names: str) -> tuple[Tensor, Tensor]:
            weight, bias = (
                torch.cat([stored[f"{n}.{part}"].to(device.name, device.dtype) for n in names])
                for part in ("weight", "bias")
            )
            return weight, bias

        # Mapped anew, so that the pages read for the other weights are let go.
        with safe_open(checkpoint.folder / WEIGHTS, "pt") as file:
            self.pieces = file.get_tensor(keys["embeddings.word_embeddings.weight"])
        if len(self.pieces) != config["vocab_size"]:
            raise ValueError("The config's vocab_size is not the embeddings' row count.")
        first = 0 if config["model_type"] == "bert" else config["pad_token_id"] + 1
        self._positions = (
            stored["embeddings.position_embeddings.weight"][first:]
            + stored["embeddings.token_type_embeddings.weight"][0]
        )
        self._norms = {"embeddings": pair("embeddings.LayerNorm")}
        self.layers: dict[str, Dense] = {}
        for block in range(self.depth):
            prefix = f"encoder.layer.{block}."
            for role, names in BERT_ROLES.items():
                weights = pair(*(prefix + name for name in names))
                self.layers[f"{block}.{role}"] = Dense(*weights, gelu=role == "up")
            self._norms[f"{block}.out"] = pair(prefix + "attention.output.LayerNorm")
            self._norms[f"{block}.down"] = pair(prefix + "output.LayerNorm")

    def embed(self, ids: Tensor) -> Tensor:
        summed = F.embedding(ids, self.pieces) + self._positions[: ids.shape[1]]
        return self._norm(summed.to(self._device.name, self._device.dtype), "embeddings")

    def run(
        self, hidden: Tensor, mask: Tensor, blocks: range, layers: Mapping[str, Layer]
    ) -> Tensor:
        size, length, _ = hidden.shape
        hide = (~mask[:, None, None, :]).to(hidden.dtype) * -1e4
        for block in blocks:
            qkv = layers[f"{block}.qkv"](hidden).view(size, length, 3, self._heads, -1)
            query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind()
            # Written out, because torch's fused attention is five times slower to train on a CPU.
            scores = hide.add(query @ key.mT, alpha=query.shape[-1] ** -0.5)
            mixed = (scores.softmax(-1) @ value).transpose(1, 2).reshape(hidden.shape)
            hidden = self._norm(hidden + layers[f"{block}.out"](mixed), f"{block}.out")
            wide = layers[f"{block}.up"](hidden)
            hidden = self._norm(hidden + layers[f"{block}.down"](wide), f"{block}.down")
        return hidden

    def _norm(self, x: Tensor, name: str) -> Tensor:
        return F.layer_norm(x, (self.width,), *self._norms[name], self._eps)


def _plain(key: str) -> str:
    key = key.removeprefix("bert.").removeprefix("roberta.")
    return key.replace("LayerNorm.gamma", "LayerNorm.weight").replace("Norm.beta", "Norm.bias")


class AnyEncoder:
    """Any other architecture that `transformers` knows, treated as a single block."""

    depth = 1

    def __init__(self, checkpoint: Checkpoint, device: Device) -> None:
        from transformers import AutoModel

        model = AutoModel.from_pretrained(
            checkpoint.folder, dtype=device.dtype, use_safetensors=True, trust_remote_code=False
        )
        self._model = model.to(device.name).eval().requires_grad_(False)
        self._device = device
        self._lock = threading.Lock()
        self._modules = {
            f"0.{name}": module
            for name, module in model.named_modules()
            if isinstance(module, torch.nn.Linear) and not name.startswith("pooler")
        }
        if model.config.is_encoder_decoder or not self._modules:
            raise UserError(f"{checkpoint.name} is not a text encoder. Choose a BERT-like model.")
        self.width: int = model.config.hidden_size
        self.pieces: Tensor = model.get_input_embeddings().weight
        self.layers = {name: Dense(m.weight, m.bias) for name, m in self._modules.items()}

    def embed(self, ids: Tensor) -> Tensor:
        vectors: Tensor = self._model.get_input_embeddings()(ids.to(self._device.name))
        return vectors

    def run(
        self, hidden: Tensor, mask: Tensor, blocks: range, layers: Mapping[str, Layer]
    ) -> Tensor:
        if not blocks:
            return hidden
        with self._lock:
            for name, module in self._modules.items():
                module.forward = layers[name]  # type: ignore[method-assign, assignment]
            states: Tensor = self._model(inputs_embeds=hidden, attention_mask=mask.long())[0]
        return states
