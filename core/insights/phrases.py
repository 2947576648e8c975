"""The words and phrases that mark a topic's criticism off from its praise."""

import math
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

import pandas as pd

from core.words import words

_FILLER_WORDS = """
the a an and or but of to in on at for with as by from is was were are be been it its this that i we
my our you they had have has s so very also there which
"""
_FILLER = frozenset(_FILLER_WORDS.split())


def distinctive(
    negative: Sequence[str], positive: Sequence[str], names: Collection[str], count: int = 10
) -> pd.DataFrame:
    """Phrases by the z-score of their smoothed log-odds ratio (Monroe et al., 2008).

    A phrase made only of the topic's own `names` tells nothing, and is left out.
    """
    own = {name[start:end] for name in names for start, end in words(name)} | _FILLER
    bad, good = (
        Counter(phrase for text in side for phrase in set(_phrases(text.lower(), own)))
        for side in (negative, positive)
    )
    scored = []
    for phrase, total in (bad + good).items():
        cells = [
            bad[phrase],
            len(negative) - bad[phrase],
            good[phrase],
            len(positive) - good[phrase],
        ]
        a, b, c, d = (cell + 1 for cell in cells)
        if total >= 3:
            scored.append(
                (math.log(a * d / (b * c)) / math.sqrt(1 / a + 1 / b + 1 / c + 1 / d), phrase)
            )
    rows = []
    for sign, opinion, side in ((1, "criticised", bad), (-1, "praised", good)):
        picked: list[str] = []
        for z, phrase in sorted(scored, key=lambda pair: (-sign * pair[0], -len(pair[1]), pair[1])):
            if sign * z < 1.28 or len(picked) == count:
                break
            repeats = (phrase in other or other in phrase for other in picked)
            if side[phrase] >= 3 and not any(repeats):
                picked.append(phrase)
                rows.append((phrase, opinion, bad[phrase], good[phrase], sign * z))
    return pd.DataFrame(rows, columns=["phrase", "opinion", "in_criticism", "in_praise", "z"])


def _phrases(text: str, dull: Collection[str]) -> Iterator[str]:
    """One to three words with no punctuation between them, the last of which tells something."""
    run: list[int] = []
    for start, end in words(text):
        word = text[start:end]
        if not word[0].isalnum():
            run = []
            continue
        run = [*run[-2:], start]
        if word not in dull:
            yield from (
                text[first:end]
                for first in run
                if end - first > 1 and text[first:end].partition(" ")[0] not in _FILLER
            )
