"""Growing a lexicon: polar words that reviews use, and the inflected forms of its entries."""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence

from core.lexicon.entries import Entries, Listed, State, agreed, normal
from core.spans import Example, Polarity, Prediction
from core.words import words

MOST_JUDGED = 3_000
LEAST_CONFIDENCE = 0.45

_SIGNS: dict[str | None, int] = {Polarity.POSITIVE: 1, Polarity.NEGATIVE: -1}


def proposals(
    sentences: Iterable[Example],
    known: Collection[str],
    judge: Callable[[Sequence[str]], Sequence[Prediction]],
) -> list[Listed]:
    """Words that the model finds polar on their own, and whose sentences lean the same way.

    Either sign alone misleads: "breakfast" is in praise, and "cancer" is no complaint in a clinic.
    """
    counts, as_target = Counter[str](), Counter[str]()
    leanings: defaultdict[str, list[int]] = defaultdict(list)
    for sentence in sentences:
        sign = _SIGNS.get(sentence.label) or _SIGNS.get(sentence.implied_label())
        places = {sentence.text[a:b].lower(): a for a, b in words(sentence.text)}
        for word, start in places.items():
            if word not in known and word.replace("-", "").isalpha():
                counts[word] += 1
                as_target[word] += any(t.start <= start < t.end for t in sentence.targets)
                leanings[word] += [sign] if sign else []
    usable = (w for w, n in counts.most_common() if leanings[w] and as_target[w] * 4 < n)
    candidates = list(usable)[:MOST_JUDGED]
    found = []
    for word, alone in zip(candidates, judge(candidates), strict=True):
        sign, sure, signs = _SIGNS.get(alone.label, 0), alone.confidence or 0, leanings[word]
        agreement = (signs.count(sign) + 1) / (len(signs) + 2)
        if sign and sure >= LEAST_CONFIDENCE and agreement > 0.6:
            strength = (sure * agreement) ** 4 * math.log1p(len(signs))
            found.append(
                Listed(word, Polarity(alone.label or ""), "reviews", State.PROPOSED, strength)
            )
    return found


def inflected(lexicon: Entries, pairs: Iterable[tuple[str, str]]) -> dict[str, Polarity]:
    """The new forms of the entries, from pairs of a lemma and a form.

    A form of both a positive and a negative entry is left out.
    """
    normalised = ((normal(lemma), normal(form)) for lemma, form in pairs)
    forms, _ = agreed((form, lexicon[lemma]) for lemma, form in normalised if lemma in lexicon)
    return {form: polarity for form, polarity in forms.items() if form and form not in lexicon}
