from collections import Counter
from itertools import pairwise, product

import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from core.tagger import crf


def paths(emissions, transitions):
    """The probability of every valid tagging, by brute force."""
    scores = {}
    for path in product(range(len(crf.TAGS)), repeat=len(emissions)):
        names = ["O", *(crf.TAGS[tag] for tag in path)]
        if all(b[0] != "I" or a[1:] == b[1:] for a, b in pairwise(names)):
            steps = sum(transitions[a][b] for a, b in pairwise(path))
            scores[path] = steps + sum(row[tag] for row, tag in zip(emissions, path, strict=True))
    return dict(zip(scores, torch.tensor([*scores.values()]).softmax(0).tolist(), strict=True))


@given(st.integers(0, 1000), st.integers(1, 4))
def test_span_probabilities_and_loss_match_brute_force_despite_padding(seed, length):
    torch.manual_seed(seed)
    emissions, transitions = torch.randn(1, 5, 7) * 2, torch.randn(7, 7)
    mask = torch.arange(5)[None] < length
    chances = paths(emissions[0, :length].tolist(), transitions.tolist())
    expected = Counter()
    for path, chance in chances.items():
        for first, tag in enumerate(path):
            if tag % 2:
                last = first
                while path[last + 1 : last + 2] == (tag + 1,):
                    last += 1
                expected[first, last, crf.POLARITIES[tag // 2]] += chance
    found = {tuple(s[1:4]): s[4] for s in crf.likely_spans(emissions, transitions, mask, 0.01)}
    assert found == pytest.approx({s: p for s, p in expected.items() if p >= 0.01}, abs=1e-4)

    best = max(chances, key=chances.get)
    tags = torch.tensor([[*best, *[0] * (5 - length)]])
    loss = crf.loss(emissions, transitions, mask, tags)
    assert float((-loss).exp()) == pytest.approx(chances[best], abs=1e-4)
