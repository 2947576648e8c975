"""A tiny encoder with a starter, which know a few hotel words and load in a moment."""

import random
import string
from dataclasses import replace

from core.spans import OVERALL, Example, Polarity, Target

THINGS = ["room", "staff", "breakfast", "bed", "wifi", "pool", "view", "shower", "front desk"]
OPINIONS = {Polarity.POSITIVE: ["great", "lovely"], Polarity.NEGATIVE: ["awful", "dirty"]}
FILLER = ["the", "was", "but", "and", "we", "came", "on", "monday", "left", "by", "train"]


def example(text, **targets):
    """`example("Nice room", room="positive")`"""
    found = [
        Target(text.index(word), text.index(word) + len(word), Polarity(polarity))
        for word, polarity in targets.items()
    ]
    return Example(text, tuple(sorted(found)))


def examples(count, seed=0):
    rng, made = random.Random(seed), []
    for _ in range(count):
        thing, polarity = rng.choice(THINGS), rng.choice(list(OPINIONS))
        before, after = (" ".join(rng.choices(FILLER[2:], k=rng.randint(0, 3))) for _ in "ab")
        if rng.random() < 0.15:
            made.append(Example(f"We came {before} {after}."))
            continue
        text = f"{before} The {thing} was {rng.choice(OPINIONS[polarity])} {after}".strip() + "."
        made.append(example(text, **{thing: polarity}))
    return made


def save_encoder(folder, kind="bert"):
    import torch
    from tokenizers import Tokenizer, models, normalizers, pre_tokenizers, processors
    from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

    opinions = [word for polar in OPINIONS.values() for word in polar]
    words = [*" ".join(THINGS).split(), *opinions, *FILLER]
    letters = string.ascii_lowercase + string.digits + string.punctuation
    pieces = [
        "[CLS]",
        "[PAD]",
        "[SEP]",
        "[UNK]",
        "[MASK]",
        *words,
        *letters,
        *(f"##{c}" for c in letters),
    ]
    vocabulary = {piece: number for number, piece in enumerate(pieces)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.normalizer = normalizers.BertNormalizer()
    tokenizer.pre_tokenizer = pre_tokenizers.BertPreTokenizer()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 2), ("[CLS]", 0))
    special = {
        f"{name}_token": f"[{name.upper()}]" for name in ("cls", "pad", "sep", "unk", "mask")
    }
    PreTrainedTokenizerFast(tokenizer_object=tokenizer, **special).save_pretrained(folder)
    shape = {"hidden_size": 64, "num_hidden_layers": 2, "num_attention_heads": 2}
    shape |= {"hidden_dim" if kind == "distilbert" else "intermediate_size": 128}
    config = AutoConfig.for_model(
        kind, vocab_size=len(pieces), pad_token_id=1, initializer_range=0.1, **shape
    )
    torch.manual_seed(0)
    AutoModel.from_config(config).save_pretrained(folder)
    return folder


def save_starter(encoder, folder):
    from core.tagger.backbone import load_backbone
    from core.tagger.calibrate import with_ranges
    from core.tagger.checkpoint import fetch
    from core.tagger.train import Settings, blank_adapter, train

    backbone = load_backbone(fetch(str(encoder)))
    lessons = [replace(e, label=e.implied_label() or "neutral") for e in examples(400)]
    alone = {word: polarity for polarity, words in OPINIONS.items() for word in words}
    alone |= dict.fromkeys([*FILLER, *THINGS], "neutral")
    lessons += [Example(word, (), label, tagged=False) for word, label in alone.items()] * 6
    blank = blank_adapter(backbone).with_labels(OVERALL)
    adapter = train(backbone, blank, lessons, Settings(12, 1e-2, label_weight=1))
    adapter = with_ranges(backbone, adapter, [lesson.text for lesson in lessons])
    adapter.save(folder / "adapter.safetensors")
    return folder
