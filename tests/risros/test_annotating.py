import time

import pytest

from core.errors import UserError
from core.filters import Filter
from core.projects import Preferences
from core.reviews import Status
from core.spans import Polarity
from risros import agreement, annotating, projects, queueing, recutting, sources
from tests.helpers import answer, details, exported, targets_of, work

pytestmark = pytest.mark.usefixtures("each_database")
TWO = "The room was great. The bed was awful."


def shown(project):
    [line] = exported(project)
    return targets_of(line), [sentence["status"] for sentence in line["sentences"]]


def test_saving_is_idempotent_and_a_late_answer_does_not_replace_a_newer_one(load):
    [detail] = details(project := load("The room was great."))
    for _ in range(2):
        answer(project, detail, fields={"key": "k"}, room="negative")
    answer(project, detail, fields={"given": time.time() - 60}, room="neutral")
    assert shown(project) == ([("room", "negative")], ["reviewed"])
    assert len(annotating.history(project, detail.id)[1]) == 2


def test_spans_outside_the_sentence_or_project_are_refused(load):
    first, _ = details(project := load(TWO))
    assert "must cover" in str(answer(project, first, bed="negative"))
    assert "deleted" in str(answer(load("Other.", project="other"), first, room="negative"))
    assert shown(project) == ([], ["unreviewed"] * 2)


def test_an_earlier_state_can_be_restored(load):
    [detail] = details(project := load("The room was great."))
    answer(project, detail, room="positive")
    answer(project, detail)
    annotating.restore(project, detail.id, annotating.history(project, detail.id)[1][0], "me")
    assert shown(project) == ([("room", "positive")], ["reviewed"])
    assert len(annotating.history(project, detail.id)[1]) == 3


def test_relabelling_reviews_nothing_unseen_and_can_be_undone(load):
    project = load("The room was great. The room was lovely. The bed was great.")
    work()
    answer(project, details(project)[0], room="positive")
    before = shown(project)
    key = annotating.relabel(project, Filter(terms=("room",)), Polarity.NEGATIVE, "me")
    assert shown(project) == ([("room", "negative")] * 2 + [("bed", "positive")], before[1])
    annotating.undo_relabel(project, key)
    assert shown(project) == before


def test_merging_and_splitting_keep_the_labels(load):
    first, second = details(project := load(TWO))
    answer(project, first, "ann", room="positive")
    answer(project, second, "bob", bed="negative")
    both = [("room", "positive"), ("bed", "negative")]
    [merged] = recutting.merge(project, first.id)
    assert shown(project) == (both, ["reviewed"])
    with pytest.raises(UserError, match="cut a target"):
        recutting.split(project, merged, 6)
    recutting.split(project, merged, TWO.index("was"))
    assert shown(project) == (both, ["reviewed"] * 2)


def test_merging_with_an_unreviewed_sentence_keeps_labels_but_does_not_train(load):
    first, _ = details(project := load(TWO))
    answer(project, first, room="neutral")
    recutting.merge(project, first.id)
    assert shown(project) == ([("room", "neutral")], ["unreviewed"])
    assert sources.labelled(project) == []


def test_a_dispute_does_not_train_until_it_is_decided(load):
    [detail] = details(project := load("The room was great."))
    answer(project, detail, "ann", room="positive")
    answer(project, detail, "bob", room="negative")
    assert sources.labelled(project) == []
    assert [d.id for d in queueing.upcoming(project, "eve", "disputed").sentences] == [detail.id]
    answer(project, detail, "ann", fields={"origin": "adjudication"}, room="neutral")
    [item] = sources.labelled(project)
    assert item.example.targets[0].polarity is Polarity.NEUTRAL
    [pair] = agreement.pairs(project)
    assert (pair.authors, pair.sentences, pair.strict) == (("ann", "bob"), 1, 0)


def take(project, author, queue="order"):
    coming = queueing.upcoming(projects.named(project.name), author, queue).sentences
    queueing.hold(project, author, "annotate", [detail.id for detail in coming])
    return coming


@pytest.mark.parametrize("queue", ["useful", "random", "order"])
def test_people_get_different_sentences(load, queue):
    project = load("\n".join(f"The room {n} was great." for n in range(150)))
    assert take(project, "ann", queue) == []  # Not before their suggestions.
    work()
    ann, bob = ({d.id for d in take(project, name, queue)} for name in ("ann", "bob"))
    assert len(ann) == len(bob) == queueing.PREFETCHED and not ann & bob


def test_a_chosen_share_goes_to_everyone(load):
    project = load("\n".join(f"The room {n} was great." for n in range(150)))
    projects.prefer(project, Preferences(overlap=0.2, learn_as_you_go=False))
    work()
    for detail in (first := take(project, "ann")):
        answer(project, detail, "ann")
    assert 7 <= len({d.id for d in first} & {d.id for d in take(project, "bob")}) <= 13
    assert not {d.id for d in first} & {d.id for d in take(project, "ann")}


def test_skipped_flagged_and_filtered_queues(load):
    first, second = details(project := load(TWO))
    answer(project, first, status=Status.SKIPPED)
    annotating.flag(project, second.id, "me", "Odd")

    def queue(name, chosen=None):
        return [d.id for d in queueing.upcoming(project, "me", name, chosen, time.time()).sentences]

    assert queue("skipped") == [first.id]
    assert queue("flagged") == queue("filter", Filter(search="bed")) == [second.id]
