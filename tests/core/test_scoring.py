import pytest
from hypothesis import given
from hypothesis import strategies as st
from seqeval import metrics
from seqeval.scheme import IOB2

from core.accuracy import measure
from core.scoring import Mistake, bio_tags, mistakes, score, token_accuracy
from core.spans import Polarity, Target, without_overlaps
from tests.tiny import example

TEXT = "Our host brought slices of cake that were as good as the coffee ."
GOLD = example(TEXT, **{"host": "positive", "slices of cake": "positive"})
GUESS = example(TEXT, host="negative", cake="positive", coffee="positive")


@pytest.mark.parametrize(
    ("relaxed", "polarity", "precision", "recall"),
    [
        (False, True, 0, 0),
        (True, True, 1 / 3, 1 / 2),
        (False, False, 1 / 3, 1 / 2),
        (True, False, 2 / 3, 1),
    ],
)
def test_the_worked_example_of_the_thesis(relaxed, polarity, precision, recall):
    found = score([GOLD.targets], [GUESS.targets], relaxed=relaxed, polarity=polarity)
    assert (found.precision, found.recall) == pytest.approx((precision, recall))


def test_token_accuracy():
    assert token_accuracy([GOLD], [GUESS.targets]) == pytest.approx(9 / 14)
    assert token_accuracy([GOLD], [GUESS.targets], polarity=False) == pytest.approx(10 / 14)


def test_mistakes_by_kind():
    kinds = {Mistake.SPURIOUS, Mistake.POLARITY, Mistake.BOUNDARY}
    assert set(mistakes(GOLD.targets, GUESS.targets)) == kinds
    assert mistakes(GOLD.targets, ()) == [Mistake.MISSED] * 2


spans = st.builds(
    lambda start, size, polarity: Target(start, start + size, polarity),
    st.integers(0, 4),
    st.integers(1, 2),
    st.sampled_from(Polarity),
)
sentences = st.lists(spans, min_size=1, max_size=4).map(without_overlaps)


@given(st.lists(st.tuples(sentences, sentences), min_size=1, max_size=8), st.booleans())
def test_agrees_with_seqeval(pairs, polarity):
    gold, guess = zip(*pairs, strict=True)
    units = [(at, at + 1) for at in range(6)]
    tags = [[bio_tags(units, s, polarity=polarity) for s in side] for side in (gold, guess)]
    how = {"mode": "strict", "scheme": IOB2, "zero_division": 0}
    ours = score(gold, guess, polarity=polarity)
    assert ours.precision == pytest.approx(metrics.precision_score(*tags, **how))
    assert ours.recall == pytest.approx(metrics.recall_score(*tags, **how))
    assert ours.f1 == pytest.approx(metrics.f1_score(*tags, **how))


def test_the_interval_narrows_with_more_sentences():
    def measured(count):
        guesses = [GOLD.targets, GUESS.targets] * count
        return measure(range(2 * count), [GOLD.targets] * 2 * count, guesses)

    few, many = measured(10), measured(100)
    assert few["low"] < many["low"] < many["f1"] < many["high"] < few["high"]
    assert few["mistakes"]["boundary"] == list(range(1, 20, 2))
