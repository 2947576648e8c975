"""The shipped starters on their real encoders, and the command that makes a starter."""

import json

import pytest

from core.errors import UserError
from core.starters import ENCODERS, adapter_file, corpora
from core.starters.build import Recipe, build
from core.tagger.adapter import Adapter
from core.tagger.hub import PINNED_REVISIONS
from risros import models, predicting
from tests import tiny
from tests.helpers import INPUTS, leave_out, marked


def found(text, model="xlm-r"):
    try:
        models.tagger(model)
    except UserError as error:
        if "Could not download" not in str(error):
            raise
        leave_out(f"the real {model} starter, whose encoder cannot be downloaded")
    return marked(predicting.predict_text(text, model, neutral=True))


@pytest.mark.parametrize("model", list(reversed(ENCODERS)))
def test_a_starter_needs_no_training(model):
    text = "The staff were friendly but the room was dirty. Frokosten var nydelig."
    expected = [("staff", "positive"), ("room", "negative"), ("Frokosten", "positive")]
    assert found(text, model) == expected
    assert "M-ABSA" in adapter_file(model).with_name("README.md").read_text()


@pytest.mark.parametrize("model", ENCODERS)
def test_starter_has_pinned_revision_and_checksum(model, write):
    setup = Adapter.load(adapter_file(model)).setup
    assert (setup.encoder, setup.revision) == (ENCODERS[model], PINNED_REVISIONS[ENCODERS[model]])
    content = bytearray(adapter_file(model).read_bytes())
    content[-1_000] ^= 1
    with pytest.raises(UserError, match="damaged"):
        Adapter.load(write(bytes(content), "adapter.safetensors"))


def test_an_opinion_with_no_target_gives_its_sentence_a_polarity():
    found("Loaded.")
    text = "Never again! We loved it. The bed was great but the wifi was awful. We came on Monday."
    sentences = predicting.predict_text(text, "xlm-r", neutral=True).sentences
    assert [sentence.label for sentence in sentences] == [
        "negative",
        "positive",
        "mixed",
        "neutral",
    ]


def test_the_end_of_a_run_on_review_is_read():
    assert "dessert" in dict(found((INPUTS / "run-on.txt").read_text("utf-8")))


def test_scripts_without_spaces_get_targets_shorter_than_the_clause():
    chinese, arabic, japanese, accents = map(
        found, (INPUTS / "scripts.txt").read_text("utf-8").splitlines()
    )
    assert [text for text, _ in chinese] == ["房间", "早餐"] and chinese[1][1] == "negative"
    assert arabic == [("الطعام", "positive"), ("الخدمة", "negative")]
    assert japanese == [("スタッフ", "positive"), ("部屋", "negative")]
    assert accents == [("cafe\u0301", "positive"), ("crème brûlée", "positive")]


def test_a_starter_is_built_without_held_out_sentences(write, tmp_path, encoder):
    def conll(examples):
        rows = (
            [
                f"{w} {'B-' + e.targets[0].polarity if w in tiny.THINGS else 'O'}\n"
                for w in e.text.split()
            ]
            for e in examples
        )
        return "\n".join(map("".join, rows))

    write(conll(tiny.examples(40)), "data/norec-tsa/train.conll")
    write(conll(tiny.examples(5)), "data/norec-tsa/dev.conll")
    for split in ("train", "dev"):
        write('[{"text": "No opinion", "opinions": []}]', f"data/norec-fine/{split}.json")
    without = ("semeval14", "opener", "multibooked", "m-absa", "sst5")
    train, dev = (corpora.mixture(tmp_path / "data", s, without, 1, 0) for s in ("train", "dev"))
    assert len(train) == 35 and not set(train) & set(dev)

    build(tmp_path / "data", Recipe(str(encoder), without, epochs=2), tmp_path / "out", None)
    assert Adapter.load(tmp_path / "out/adapter.safetensors").ranges
    assert json.loads((tmp_path / "out/recipes.json").read_text())[0]["epochs"] == 2
    card = (tmp_path / "out/README.md").read_text()
    assert "CC BY-NC" in card and "OpeNER" not in card
