"""Vectors for terms, near each other where the meaning is, in any language."""

from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from core.tagger.backbone import Backbone
from core.tagger.pieces import batches

ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@torch.inference_mode()
def embed(backbone: Backbone, terms: Sequence[str]) -> NDArray[np.float32]:
    """The mean of each term's pieces, at unit length."""
    encoder = backbone.encoder
    vectors = torch.zeros(len(terms), encoder.width)
    windows = backbone.splitter.windows(terms)
    for group in batches([len(window.ids) for window in windows], backbone.device.batch):
        batch = [windows[i] for i in group]
        hidden, mask = backbone.embed(batch)
        hidden = encoder.run(hidden, mask, range(encoder.depth), encoder.layers)
        vectors[[w.sentence for w in batch]] = (hidden.float() * mask[..., None]).sum(1).cpu()
    return torch.nn.functional.normalize(vectors).numpy()
