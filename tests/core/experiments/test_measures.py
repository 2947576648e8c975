import csv
import io
import random

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics import f1_score

from core.experiments import tables
from core.experiments.bench import drawn
from core.experiments.description import short_names
from core.experiments.measures import Measured, difference
from core.experiments.runs import Outcome
from core.scoring import macro_f1
from core.spans import Example, Prediction
from tests import tiny

GOLD = [Example(e.text, e.targets, e.implied_label() or "none") for e in tiny.examples(300)]


def measured(task, right, seed):
    rng = random.Random(seed)
    wrong = Prediction((), (), 0, "none")
    seeds = [
        [Prediction(e.targets, (), 0, e.label) if rng.random() < right else wrong for e in GOLD]
        for _ in range(2)
    ]
    return Measured(task, False, GOLD, "test", [Outcome({"test": seed}) for seed in seeds])


@pytest.mark.parametrize("task", ["targets", "sentences"])
def test_the_bootstrap_finds_a_planted_gap_and_none_between_equals(task):
    base, equal, better = measured(task, 0.6, 0), measured(task, 0.6, 1), measured(task, 0.8, 2)
    gap = difference(base, better)
    assert gap["Difference"] == pytest.approx(better.main - base.main)
    assert 0 < gap["From"] < gap["Difference"] < gap["To"] and gap["p"] < 0.01
    assert difference(base, equal)["p"] > 0.05 and difference(base, base)["p"] == 1


@given(st.lists(st.tuples(st.sampled_from("abc"), st.sampled_from("abcd")), min_size=1))
def test_macro_f1_is_scikit_learns(pairs):
    gold, guesses = zip(*pairs, strict=True)
    expected = f1_score(gold, guesses, labels=sorted(set(gold)), average="macro", zero_division=0)
    assert macro_f1(gold, guesses) == pytest.approx(expected)


@given(st.integers(0, 9), st.integers(1, 50), st.integers(0, 50))
def test_draws_are_nested_and_even(seed, size, more):
    pools = [GOLD[:100], [Example(f"other {n}") for n in range(100)]]
    few, many = drawn(pools, size, seed), drawn(pools, size + more, seed)
    assert many[:size] == few and sum("other" in e.text for e in few) == size // 2


def test_users_text_stays_text_in_every_format():
    table = pd.DataFrame([{"System": "=a_b | *c* 5% \\input{x}", "F1": 40.04, "F1 ±": 1.26}])
    assert r"| =a_b \| \*c\* 5% \\input{x} | 40.0 ± 1.3 |" in tables.as_markdown(table)
    assert (
        r"=a\_b \textbar{} *c* 5\% \textbackslash{}input\{x\} & 40.0 $\pm$ 1.3"
        in tables.as_latex(table)
    )
    assert list(csv.reader(io.StringIO(tables.as_csv(table))))[1][0].startswith("'=a_b")


def test_sources_are_named_by_what_tells_them_apart():
    assert short_names(["d/hotel/en/train.txt", "d/food/de/train.txt"]) == ["hotel/en", "food/de"]
    assert short_names(["d/train.txt", "d/dev.txt"]) == ["train.txt", "dev.txt"]
    assert short_names(["hotels"]) == ["hotels"]
