from functools import partial

import pytest

from core.errors import UserError
from core.insights import grouping, meaning
from core.tagger.backbone import load_backbone
from core.tagger.checkpoint import fetch
from tests.helpers import leave_out


@pytest.fixture(scope="module")
def embed():
    try:
        return partial(meaning.embed, load_backbone(fetch(meaning.ENCODER)))
    except UserError:
        leave_out("topic grouping on the real encoder, which cannot be downloaded")


def test_what_means_the_same_is_grouped_and_no_more(embed):
    expected = [
        ["staff", "the employees", "personalet", "员工"],
        ["seat", "seats", "the seat"],
        ["legroom", "leg room", "leg space"],
        ["seat width"],
        ["avod"],
        ["garuda"],
        ["breakfast", "das frühstück", "frokosten"],
    ]
    counts = {term: 50 - rank for terms in expected for rank, term in enumerate(terms)}
    spoken = dict.fromkeys(counts, "en") | {"personalet": "no", "frokosten": "no", "员工": "zh"}
    found = grouping.group(counts | {"it": 99, "de": 9}, [], embed, spoken)
    assert [[t for t in counts if found[t] == found[terms[0]]] for terms in expected] == expected
    assert found["it"] is found["de"] is None


def test_new_terms_join_the_topics_that_there_are(embed):
    topics = [grouping.Topic(1, "Food", {}, named=True), grouping.Topic(2, "room", {"room": 5})]
    found = grouping.group({"meal": 1, "our rooms": 1, "parking": 1}, topics, embed, {})
    assert (found["meal"], found["our rooms"]) == (1, 2) and found["parking"] < 0
