import numpy as np
import py3langid
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import language_model
from core.errors import UserError
from core.language_model import encode_prefix, load_language_model, score_prefixes
from core.languages import BATCH_SIZE, detect_languages
from core.sentences import split
from tests.helpers import read

CATALAN = "Només vam trobar a faltar prestatges i penjadors al bany."
NORWEGIAN = "Nydelig utsikt over sjøen, og frokosten var veldig god."
SPANISH = "La habitación estaba muy sucia y el desayuno era demasiado caro."
TEXTS = st.lists(st.text("the rom wsø好é\x00.", max_size=150) | st.text(), min_size=1, max_size=20)


def detect_language(text, context=()):
    return list(detect_languages([*context, text]))[-1]


@given(TEXTS)
def test_batch_scores_match_py3langid(texts):
    prefixes = [encode_prefix(f"lovely room {text}") for text in texts]
    codes = load_language_model().codes
    for prefix, scores in zip(prefixes, score_prefixes(prefixes), strict=True):
        expected = dict(py3langid.rank(prefix))
        for code in ("en", "no", "zh"):
            assert scores[codes == code].max() == pytest.approx(expected[code], rel=1e-4)


@given(TEXTS)
def test_every_text_gets_one_code_or_none(texts):
    codes = list(detect_languages(texts))
    assert len(codes) == len(texts) and {"zxx", "yue", "arz"}.isdisjoint(codes)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Nydelig utsikt over sjøen", "no"),
        ("The room\x00 was lovely \ud800", "en"),
        ("THE ROOM WAS LOVELY", "en"),
        ("房間很乾淨，但是", "zh"),
        ("部屋はとても綺麗でした", "ja"),
        ("الاكل كان حلو اوي بس الخدمة وحشة", "ar"),
        ("Chumba kilikuwa safi na chakula kilikuwa kizuri sana", "sw"),
        ("123", None),
        ("👍👍", None),
        ("", None),
    ],
)
def test_detect_language(text, expected):
    assert detect_language(text) == expected


@pytest.mark.parametrize("context_size", [9, BATCH_SIZE])
def test_ambiguous_text_uses_context(context_size):
    assert detect_language("Personal amable.", [CATALAN] * context_size) == "ca"
    assert detect_language("Personal amable.", [SPANISH] * context_size) == "es"


def test_confident_detection_ignores_context():
    danish = "Værelset var meget lille, men morgenmaden var rigtig god."
    assert detect_language(danish, [NORWEGIAN] * 500) == "da"
    assert detect_language("The room was lovely.", [CATALAN] * 500) == "en"
    assert detect_language("很好", [CATALAN] * 500) == "zh"


def test_every_language_code_splits_sentences():
    for code in load_language_model().codes.tolist():
        assert split("Aaaa bbbb. Cccc! Dddd", code)[-1] == (17, 21), code


def test_lookahead_keeps_the_row_of_an_error(write):
    lines = ['{"text": "Fine.", "label": []}'] * 400
    lines[300] = '{"text": "Fine.", "label": [[0]]}'
    with pytest.raises(UserError, match=r"row 30[01]\b"):
        read(write("\n".join(lines), "labels.jsonl"))


@pytest.mark.parametrize("cache_state", ["empty", "truncated", "unwritable"])
def test_model_loads_in_any_cache_state(cache_state, tmp_path, monkeypatch):
    expected = load_language_model()
    monkeypatch.setattr(language_model, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    load_uncached = load_language_model.__wrapped__
    if cache_state == "unwritable":
        (tmp_path / "cache").touch()
    elif cache_state == "truncated":
        load_uncached()
        next(tmp_path.glob("cache/*/weights.npy")).write_bytes(b"")
    for _ in range(2):
        assert all(map(np.array_equal, load_uncached(), expected, strict=True))
    assert load_uncached().weights.flags.writeable == (cache_state == "unwritable")
