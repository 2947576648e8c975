from dataclasses import replace

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.progress import silent
from core.scoring import macro_f1, score
from core.spans import Example, Polarity
from core.systems import choice
from core.systems.base import SENTENCES, TARGETS, Material
from core.systems.choice import System
from core.systems.pretraining import pretrain
from core.systems.recurrent import BiLSTM
from core.tagger.adapter import Adapter
from tests import tiny

TRAIN, TEST = tiny.examples(300), tiny.examples(60, seed=1)
TEXTS = [example.text for example in TEST]
LEXICON = {word: polarity for polarity, words in tiny.OPINIONS.items() for word in words}


def graded(examples):
    return [Example(e.text, (), e.implied_label() or "none", tagged=False) for e in examples]


def targets(model):
    return [prediction.targets for prediction in model.predict(TEXTS)]


@pytest.mark.parametrize("boundaries", ["no", "yes"])
@pytest.mark.parametrize(
    "written",
    [
        "bilstm-crf vectors={encoder} epochs=8 hidden=32 learning_rate=0.02 dropout=0.1",
        "full encoder={encoder} epochs=6 learning_rate=0.003",
        "{starter}",
    ],
)
def test_a_tagger_learns_and_is_the_same_once_saved(
    written, boundaries, encoder, starter, tmp_path
):
    system = System.parse(written.format(encoder=encoder, starter=starter))
    model = system.setting(boundaries=boundaries).train(Material(TRAIN), silent)
    gold = [(e.unsigned() if boundaries == "yes" else e).targets for e in TEST]
    assert score(gold, targets(model)).f1 > 0.9
    model.adapter.save(tmp_path / "model")
    loaded = choice.load(Adapter.load(tmp_path / "model"), silent)
    assert score(targets(model), targets(loaded)).f1 > 0.98
    long = " ".join(TEXTS)
    assert loaded.targets([long, ""])[0][-1].end > 0.9 * len(long)


def test_full_tuning_changes_embeddings_norms_and_layers(encoder):
    model = System.parse(f"full encoder={encoder} epochs=1").train(Material(TRAIN[:40]), silent)
    other = System.parse(f"full encoder={encoder} epochs=2").train(Material(TRAIN[:40]), silent)
    first, second = model.adapter.weights, other.adapter.weights
    same = [name for name in first if torch.equal(first[name], second[name])]
    assert "rows" in first and all("pooler" in name or "key.bias" in name for name in same)


@pytest.mark.parametrize(
    "written",
    [
        "lexicon",
        "bow",
        "bow+lexicon",
        *(
            f"{n} vectors={{encoder}} learning_rate=0.01 batch=16 epochs=4"
            for n in ("stl", "mtl", "lex-emb")
        ),
        "{starter}",
    ],
)
def test_a_sentence_model_learns_any_labels(written, encoder, starter):
    system = System.parse(written.format(encoder=encoder, starter=starter))
    lexicon = None if system.name == "stl" else LEXICON
    labels = ("negative", "none", "positive")
    model = system.train(Material(graded(TRAIN), labels, graded(TRAIN[:50]), lexicon), silent)
    guesses = [prediction.label for prediction in model.predict(TEXTS)]
    assert macro_f1([example.label for example in graded(TEST)], guesses) > 0.9
    if system.name in ("mtl", "lex-emb", str(starter)):
        assert model.word_polarities(list(LEXICON)) == list(LEXICON.values())


def test_a_seed_decides_the_result(encoder):
    system = System.parse(f"bilstm-crf vectors={encoder} epochs=1 hidden=8")
    first, again, other = (
        system.train(Material(TRAIN[:50], seed=seed), silent).adapter.weights["head.weight"]
        for seed in (0, 0, 1)
    )
    assert torch.equal(first, again) and not torch.equal(first, other)


def test_anchors_keep_the_polarity_that_the_labels_lack(starter):
    wrong = [
        replace(e, targets=tuple(replace(t, polarity=Polarity.NEGATIVE) for t in e.targets))
        for e in TRAIN[:12]
    ]
    system = System(str(starter), {"learning_rate": "0.002", "epochs": "8"})
    texts = [example.text for example in TRAIN[100:]]
    alone, anchored = (
        score(
            [e.targets for e in TEST], targets(system.train(Material(wrong, unlabelled=u), silent))
        ).f1
        for u in (None, lambda count: texts[:count])
    )
    assert anchored > alone + 0.05


def test_pretraining_changes_the_encoder_and_keeps_the_starter(starter, tmp_path):
    pretrain(str(starter), [example.text for example in TRAIN], 1, tmp_path, silent)
    before, after = (
        choice.load(Adapter.load(folder / "adapter.safetensors"), silent)
        for folder in (starter, tmp_path)
    )
    weights = (tagger.backbone.encoder.layers["0.up"].weight for tagger in (before, after))
    assert not torch.equal(*weights)
    assert score(before.targets(TEXTS), after.targets(TEXTS)).f1 > 0.9


def test_padding_does_not_reach_the_lstm():
    lstm, rows = BiLSTM(4, 3), torch.randn(2, 6, 4)
    padded = lstm(rows, torch.arange(6) < torch.tensor([[6], [2]]))
    assert torch.allclose(padded[1, :2], lstm(rows[1:, :2], torch.ones(1, 2) > 0)[0], atol=1e-6)


NAMES = st.text("ab1/\\: '#+-", min_size=1)


@given(NAMES, st.dictionaries(st.sampled_from(["epochs", "vectors"]), NAMES))
def test_a_system_reads_back_as_it_is_written(name, settings):
    assert System.parse(str(System(name, settings))) == System(name, settings)


@pytest.mark.parametrize(
    ("written", "task", "message"),
    [
        ("full epoch=3", TARGETS, "Its settings are epochs"),
        ("full epochs=0", TARGETS, "greater than or equal to 1"),
        ("full 3", TARGETS, "NAME=VALUE"),
        ('full "3', TARGETS, "quotes"),
        ("bow", TARGETS, "learns sentences only"),
        ("bilstm-crf", SENTENCES, "learns targets only"),
    ],
)
def test_a_wrong_system_is_refused_with_the_cure(written, task, message):
    with pytest.raises(UserError, match=message):
        System.parse(written).check(task)
