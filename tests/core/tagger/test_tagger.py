from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, pipeline

from core.errors import UserError
from core.scoring import score
from core.spans import Target
from core.tagger import pieces
from core.tagger.adapter import Adapter
from core.tagger.backbone import load_backbone, padded
from core.tagger.checkpoint import fetch
from core.tagger.device import Device, select_device
from core.tagger.export import save_transformers
from core.tagger.predict import AdapterTagger
from core.tagger.train import Settings, Trainer, blank_adapter, train
from tests import tiny

HELD_OUT = tiny.examples(150, seed=1)
TEXTS = [example.text for example in HELD_OUT]


def f1(tagger):
    return score([example.targets for example in HELD_OUT], tagger.targets(TEXTS)).f1


@pytest.fixture(scope="module")
def backbone(encoder):
    return load_backbone(fetch(str(encoder)), Device())


@pytest.fixture(scope="module")
def adapter(starter):
    return Adapter.load(starter / "adapter.safetensors")


@pytest.mark.parametrize("kind", ["bert", "xlm-roberta", "distilbert"])
def test_encoders_give_what_transformers_gives(kind, tmp_path):
    backbone = load_backbone(fetch(str(tiny.save_encoder(tmp_path, kind))), Device())
    windows = backbone.splitter.windows(TEXTS[:5])
    hidden, mask = backbone.embed(windows)
    encoder = backbone.encoder
    ours = encoder.run(hidden, mask, range(encoder.depth), encoder.layers)
    theirs = AutoModel.from_pretrained(tmp_path)(padded([w.ids for w in windows])[0], mask)[0]
    assert torch.allclose(ours[mask], theirs[mask], atol=1e-4)


@pytest.mark.parametrize("kind", ["bert", "distilbert"])
def test_any_encoder_learns_and_exports_as_a_transformers_model(kind, tmp_path):
    backbone = load_backbone(fetch(str(tiny.save_encoder(tmp_path / "in", kind))), Device())
    adapter = train(backbone, blank_adapter(backbone), tiny.examples(300), Settings(10, 1e-2))
    tagger = AdapterTagger(backbone, adapter)
    assert f1(tagger) > 0.8
    save_transformers(tagger, [lesson.text for lesson in tiny.examples(200)], tmp_path / "out")
    found = pipeline("ner", str(tmp_path / "out"), aggregation_strategy="first")(TEXTS)
    plain = [[Target(e["start"], e["end"], e["entity_group"]) for e in row] for row in found]
    assert score(tagger.targets(TEXTS), plain).f1 > 0.9


def test_the_fastest_device_keeps_the_accuracy_of_float32(backbone, adapter):
    fast = AdapterTagger(load_backbone(backbone.checkpoint, select_device()), adapter)
    assert f1(fast) == pytest.approx(f1(AdapterTagger(backbone, adapter)), abs=0.02)
    assert f1(fast) > 0.9


def test_a_sentence_gets_the_same_targets_alone_as_in_a_batch(backbone, adapter):
    tagger = AdapterTagger(backbone, adapter)
    alone = [tagger.targets([text])[0] for text in TEXTS[:30]]
    assert score(alone, tagger.targets(TEXTS)[:30]).f1 == 1


@pytest.mark.parametrize(
    "error", [torch.OutOfMemoryError(), RuntimeError("MPS backend out of memory (MPS allocated: ")]
)
def test_a_batch_that_runs_out_of_memory_is_halved(backbone, adapter, error):
    tagger = AdapterTagger(backbone, adapter)
    expected, layer = tagger.targets(TEXTS), tagger.layers["0.up"]

    def cramped(x):
        if len(x) > 5:
            raise error
        return layer(x)

    tagger.layers["0.up"] = cramped
    assert score(expected, tagger.targets(TEXTS)).f1 == 1


@given(st.lists(st.sampled_from(["room", "xyzzy" * 9, "好", "!", "[SEP]"]), max_size=300))
def test_windows_own_every_word_once_and_fit(backbone, parts):
    text = " ".join(parts)
    windows = backbone.splitter.windows([text])
    owned = [text[slice(*w.words[at])] for w in windows for at in w.owned]
    assert "".join(owned) == "".join(parts)
    assert all(len(w.ids) <= pieces.WINDOW + 2 and w.ids.count(2) == 1 for w in windows)


def test_empty_and_invisible_text_has_no_targets(backbone, adapter):
    assert AdapterTagger(backbone, adapter).targets(["", "\u200b"]) == [(), ()]


def test_training_is_repeatable_and_resumable(backbone, adapter):
    lessons, settings = tiny.examples(60, seed=2), Settings(1, batch=100)
    whole = train(backbone, adapter, lessons, settings)
    first, second = (Trainer(backbone, adapter, lessons, settings) for _ in "ab")
    next(first.steps())
    second.step = first.step
    second.moments = first.moments
    for name, weight in second.learning.items():
        weight.data.copy_(first.learning[name])
    list(second.steps())
    assert all(torch.equal(whole.weights[n], w) for n, w in second.adapter().weights.items())
    assert not torch.equal(whole.weights["head.weight"], adapter.weights["head.weight"])


@pytest.mark.skipif(not select_device().int8, reason="int8 needs AVX2")
def test_training_through_int8_learns_what_float32_does(backbone, adapter):
    lessons = [replace(e, targets=e.unsigned().targets) for e in tiny.examples(60, seed=2)]
    learnt = [
        train(replace(backbone, device=device), adapter, lessons, Settings(2, 1e-3, blocks=blocks))
        for blocks in (1, 2)
        for device in (Device(), Device(int8=True))
    ]
    changes = [
        torch.cat([(new.weights[n] - w).flatten() for n, w in adapter.weights.items() if "." in n])
        for new in learnt
    ]
    for exact, rounded in (changes[:2], changes[2:]):
        assert torch.cosine_similarity(exact, rounded, 0) > 0.97 and not torch.equal(exact, rounded)


def test_a_damaged_adapter_is_named(adapter, tmp_path):
    replace(adapter, ranges={}).save(path := tmp_path / "model")
    assert Adapter.load(path).setup == adapter.setup
    path.write_bytes(path.read_bytes()[:-100])
    with pytest.raises(UserError, match="damaged"):
        Adapter.load(path)


def test_pickled_weights_are_never_loaded(encoder, tmp_path):
    (tmp_path / "config.json").write_bytes((encoder / "config.json").read_bytes())
    torch.save({}, tmp_path / "pytorch_model.bin")
    with pytest.raises(UserError, match="never pickles"):
        fetch(str(tmp_path))
