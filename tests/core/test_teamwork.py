import pytest

from core.agreement import compare
from core.reviews import Annotation, Status
from core.selection import Candidate, mixed, varied
from core.spans import Example, Polarity, Target
from core.standing import standing

GOOD, BAD = ((Target(0, 1, polarity),) for polarity in (Polarity.POSITIVE, Polarity.NEGATIVE))
PREDICTED = (Target(0, 1, Polarity.NEUTRAL, 0.5), Target(2, 3, Polarity.NEUTRAL, 0.5))


def test_kappa_matches_the_first_worked_example_in_wikipedia():
    """Fifty proposals: 20 yes-yes, 5 yes-no, 10 no-yes and 15 no-no give 0.4."""
    yes, no = Example("a", GOOD), Example("a")
    found = compare(
        ("a", "b"), [yes] * 25 + [no] * 25, [yes] * 20 + [no] * 5 + [yes] * 10 + [no] * 15
    )
    assert found.kappa == pytest.approx(0.4)
    assert found.strict == pytest.approx(40 / 55)


def test_a_decision_beats_annotations_which_beat_the_prediction():
    ann, bob = Annotation(Status.REVIEWED, GOOD, "ann"), Annotation(Status.REVIEWED, BAD, "bob")
    decision = Annotation(Status.REVIEWED, (), "eve", decides=True)
    assert standing([]).shown(PREDICTED) == PREDICTED
    assert standing([ann, Annotation(Status.SKIPPED, (), "bob")]).shown(PREDICTED) == GOOD
    assert standing([ann, bob]).disputed
    assert not standing([ann, bob, Annotation(Status.REVIEWED, GOOD, "bob")]).disputed
    assert standing([ann, decision, bob]).shown(PREDICTED) == ()


def test_a_draft_shows_over_the_prediction():
    assert standing([Annotation(Status.UNREVIEWED, GOOD)]).shown(PREDICTED) == (*GOOD, PREDICTED[1])


def test_doubtful_sentences_come_first_but_not_all_alike():
    pool = [Candidate(n, 1 - n / 100, frozenset({"seat" if n < 3 else n})) for n in range(5)]
    assert varied(pool, 3) == [0, 3, 4]


def test_every_fifth_sentence_is_a_random_draw():
    picks = list(mixed(range(6), [0, 100, 101], done=3))
    assert picks[:3] == [(0, False), (100, True), (1, False)]
    assert sorted(at for at, _ in picks) == [0, 1, 2, 3, 4, 5, 100, 101]
