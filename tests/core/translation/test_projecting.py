import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.progress import silent
from core.translation.projecting import Words, carried
from core.translation.translators import Translator, apertium_pairs
from core.words import words
from tests import tiny
from tests.helpers import leave_out


def read(text, meanings):
    """Words with the same number mean the same."""
    return Words(text, words(text), torch.eye(40)[meanings] + 0.01)


def over(source, translation, **targets):
    found = carried(tiny.example(source.text, **targets).targets, source, translation)
    return [(translation.text[t.start : t.end], t.polarity) for t in found]


def test_a_target_follows_its_words_and_closes_gaps():
    source = read("the front desk was awful", [0, 1, 2, 3, 4])
    spanish = read("horrible era el mostrador de recepción", [4, 3, 0, 2, 9, 1])
    assert over(source, spanish, **{"front desk": "negative"}) == [
        ("mostrador de recepción", "negative")
    ]


def test_a_stray_link_does_not_swallow_the_sentence():
    source = read("big front desk a b c d", [1, 2, 3, 4, 5, 6, 7])
    other = read("frente mesa a b c d grande", [2, 3, 4, 5, 6, 7, 1])
    assert over(source, other, **{"big front desk": "positive"}) == [("frente mesa", "positive")]


def test_a_target_with_no_counterpart_is_lost():
    assert over(read("nice pool", [1, 2]), read("bonito", [1]), pool="positive") == []


@given(st.lists(st.integers(0, 8), min_size=1, max_size=12))
def test_carried_targets_never_overlap_or_multiply(meanings):
    source = read("room bed view pool", [0, 1, 2, 3])
    targets = tiny.example(source.text, room="positive", bed="negative", pool="neutral").targets
    found = carried(targets, source, read(" ".join("w" for _ in meanings), meanings))
    assert len(found) <= 3 and not any(a is not b and a.overlaps(b) for a in found for b in found)


@pytest.mark.parametrize(
    "content",
    [
        "uno\ndos\n",
        "\nuno\r\n\r\ndos",
        "two\tdos\none\tuno",
        "one,,uno\ntwo,,dos",
        "one,uno,a\tb\ntwo,dos,c",
    ],
)
def test_a_file_gives_translations_by_line_or_by_text(write, content):
    assert Translator(str(write(content)))(["one", " two"], silent) == ["uno", "dos"]


def test_a_file_of_another_length_is_refused(write):
    with pytest.raises(UserError, match="1 lines for 2 texts"):
        Translator(str(write("uno")))(["one", "two"], silent)


def test_apertium_keeps_texts_apart_and_takes_no_commands():
    with pytest.raises(UserError, match="no Apertium pair"):
        Translator("apertium:spa-eng; ls")(["hola"], silent)
    if "spa-eng" not in apertium_pairs():
        leave_out("Apertium: install apertium and apertium-eng-spa")
    found = Translator("apertium:spa-eng")(["casa", "roja", "a [b] ^c$\n\nperro"], silent)
    assert [text.lower() for text in found[:2]] == ["house", "red"] and "dog" in found[2]


def test_a_model_translates_each_text(encoder, tmp_path):
    from transformers import AutoTokenizer, T5Config, T5ForConditionalGeneration

    tokenizer = AutoTokenizer.from_pretrained(
        encoder, model_input_names=["input_ids", "attention_mask"]
    )
    shape = {
        "d_model": 32,
        "d_ff": 32,
        "d_kv": 8,
        "num_layers": 1,
        "num_heads": 2,
        "dropout_rate": 0,
    }
    ends = {"pad_token_id": 1, "eos_token_id": 2, "decoder_start_token_id": 1}
    torch.manual_seed(0)
    model = T5ForConditionalGeneration(T5Config(vocab_size=len(tokenizer), **shape, **ends))
    texts, wanted = ["the room was great", "bed"], ["pool", "view"]
    given = tokenizer([f"by {text}" for text in texts], padding=True, return_tensors="pt")
    optimiser = torch.optim.Adam(model.parameters(), 0.02)
    for _ in range(60):
        model(**given, labels=tokenizer(wanted, return_tensors="pt").input_ids).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    model.save_pretrained(tmp_path)
    tokenizer.save_pretrained(tmp_path)
    assert Translator(str(tmp_path), "by")(texts, silent) == wanted


@pytest.mark.parametrize(
    "content",
    [
        "Godt rom.\nHard seng, ja.\n",
        "Godt rom.\tGood room.\nHard seng, ja.\tHard bed.\n",
        "English;Norsk\nHARD BED.;Hard seng, ja.\nGood room.;Godt rom.\n",
        '"Good room.","Godt rom."\n"Hard bed.","Hard seng, ja."\n',
    ],
)
def test_a_file_of_translations_however_it_was_saved(write, content):
    translator = Translator(str(write(content)))
    assert translator(["Good room.", "Hard bed."], silent) == ["Godt rom.", "Hard seng, ja."]
