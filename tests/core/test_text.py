from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import UserError
from core.sentences import split
from core.spans import Polarity, Target
from core.validation import check_targets
from core.words import words


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("The Wi-Fi's bad!", ["The", "Wi-Fi", "'", "s", "bad", "!"]),
        ("cafe\u0301 👍🏽👨‍👩‍👧", ["cafe\u0301", "👍🏽", "👨‍👩‍👧"]),
        ("iPhone很好", ["iPhone", "很", "好"]),
        ("खाना अच्छा", ["खाना", "अच्छा"]),
    ],
)
def test_words(text, expected):
    assert [text[a:b] for a, b in words(text)] == expected


@pytest.mark.parametrize(
    ("language", "expected"),
    [
        ("en", "Dr. Lee was kind, e.g. to us.| It cost $3.50!| Why?"),
        ("en", 'She said "go."| We went.|Then it rained'),
        ("en", "Well... maybe not.| Great! :)"),
        ("no", "Vi kom 3. oktober, bl.a. for maten.| Den var god."),
        ("de", "Es gab z.B. Kuchen.| Sehr gut."),
        ("zh", "房间很干净。|早餐很难吃！"),
        ("ja", "親切でした。|部屋が狭い。"),
        ("hi", "खाना अच्छा था।| कमरा छोटा था।"),
        ("en", "- noisy room|\r\n- friendly staff"),
        ("zz", "An unknown language.| It still works."),
    ],
)
def test_sentences(language, expected):
    text = expected.replace("|", "")
    parts = [part.strip() for part in expected.split("|")]
    assert [text[a:b] for a, b in split(text, language)] == parts


@given(st.text(st.sampled_from("ab A.!?\n\r。\"') \t")) | st.text())
def test_sentences_lose_nothing_but_white_space(text):
    bounds = split(text, "en")
    assert "".join("".join(text[a:b].split()) for a, b in bounds) == "".join(text.split())
    assert all(a < b <= c for (a, b), (c, _) in pairwise(bounds))


@pytest.mark.parametrize("spans", [[(0, 4)], [(6, 7)], [(0, 5), (2, 8)], [(9, 12)], [(5, 6)]])
def test_unsound_targets_are_refused(spans):
    with pytest.raises(UserError):
        check_targets(
            "cafe\u0301 👍🏽 next", (0, 8), [Target(*s, Polarity.POSITIVE) for s in spans]
        )
