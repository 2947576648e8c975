"""Detecting the language of reviews."""

import re
from collections.abc import Iterable, Iterator
from itertools import batched

BATCH_SIZE = 512
"""Texts that are scored at once, and that give each other their prior."""

_TEMPERATURE_SCALE = 0.4
"""Scores are divided by this times the square root of the prefix's length in bytes."""
_CONFIDENT_PROBABILITY = 0.8
_MIN_PROBABILITY = 0.15
_RARE_LANGUAGE_PRIOR = 0.1
"""The prior of a language outside `_COMMON_LANGUAGES`, relative to one in it."""
_COMMON_LANGUAGES = frozenset(
    "ar bg bn ca cs da de el en es et fa fi fr he hi hr hu id it ja ko lt lv ms nl no pl pt ro ru "  # noqa: SIM905
    "sk sl sr sv ta th tl tr uk ur vi zh".split()
)
_CODE_ALIASES = {
    "ary": "ar",
    "arz": "ar",
    "grc": "el",
    "gug": "gn",
    "hbo": "he",
    "kik": "ki",
    "pcm": "en",
    "sdh": "ku",
    "uzs": "uz",
    "wuu": "zh",
    "yue": "zh",
    "zxx": None,
}
"""The ISO 639-1 code of each variety that the model tells apart. `zxx` means no language."""
_LETTER = re.compile(r"[^\W\d_]")


def detect_languages(texts: Iterable[str]) -> Iterator[str | None]:
    """Yield each text's ISO 639 code, or None if it has no letters or is too ambiguous.

    An ambiguous text uses the languages of its own and the previous batch as a prior. A confident
    detection does not, so a Danish review in a Norwegian file stays Danish.
    """
    import numpy as np

    from core.language_model import encode_prefix, load_language_model, score_prefixes

    model_codes = load_language_model().codes.tolist()
    codes = [_CODE_ALIASES.get(code, code) for code in model_codes]
    prior = np.array([1 if c in _COMMON_LANGUAGES else _RARE_LANGUAGE_PRIOR for c in model_codes])
    previous_counts = np.zeros(len(codes), np.intp)
    for batch in batched(texts, BATCH_SIZE):
        prefixes = [encode_prefix(text) for text in batch]
        has_letters = np.array([bool(_LETTER.search(text)) for text in batch])
        lengths = np.array([len(prefix) or 1 for prefix in prefixes], np.float32)
        logits = score_prefixes(prefixes) / (_TEMPERATURE_SCALE * np.sqrt(lengths))[:, None]
        likelihoods = np.exp(logits - logits.max(1, keepdims=True))

        posteriors = likelihoods * prior
        is_confident = posteriors.max(1) >= _CONFIDENT_PROBABILITY * posteriors.sum(1)
        counts = np.bincount(posteriors.argmax(1)[is_confident & has_letters], minlength=len(codes))
        posteriors[~is_confident] = likelihoods[~is_confident] * (prior + counts + previous_counts)
        previous_counts = counts

        is_known = has_letters & (posteriors.max(1) >= _MIN_PROBABILITY * posteriors.sum(1))
        for index, known in zip(posteriors.argmax(1).tolist(), is_known.tolist(), strict=True):
            yield codes[index] if known else None
