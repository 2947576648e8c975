import io
from dataclasses import replace

import pytest

from core.errors import UserError
from core.lexicon.entries import Listed, State
from core.progress import silent
from core.spans import Polarity
from core.systems.choice import System
from core.translation.translators import Translator
from risros import lexicons, models, projects, retraining
from tests import tiny
from tests.helpers import jsonl, marked, noted, work

pytestmark = pytest.mark.usefixtures("each_database")
GOOD, BAD = Polarity.POSITIVE, Polarity.NEGATIVE


@pytest.fixture
def project(load, write):
    project = load("\n".join(example.text for example in tiny.examples(80)))
    lexicons.import_lists(project, [(write("great\t2\nawful\t-3", "a.txt"), None)])
    return project


def test_a_correction_survives_the_next_import_and_the_export_reads_back(project, write):
    lexicons.edit(project, [Listed("Great ", BAD, "typed"), Listed("top notch", GOOD, "typed")])
    added = lexicons.import_lists(project, [(write("great\nfine", "b.txt"), GOOD)])
    assert added.count == 1 and noted(added.notes, "other polarity") == ["great"]
    lexicons.export(project, out := io.BytesIO())
    lexicons.import_lists(
        other := projects.create("other"), [(write(out.getvalue(), "c.txt"), None)]
    )
    wanted = {"awful": BAD, "fine": GOOD, "great": BAD, "top notch": GOOD}
    assert lexicons.entries(other) == lexicons.entries(project) == wanted


def test_one_bad_file_imports_nothing(project, write):
    with pytest.raises(UserError, match="plain list"):
        lexicons.import_lists(
            project, [(write("fine", "pos.txt"), None), (write("x", "x.txt"), None)]
        )
    assert len(lexicons.entries(project)) == 2


def test_underlining_follows_edits(project):
    assert len(lexicons.matcher(project).find("Great, not awful")) == 2
    lexicons.edit(project, remove=["awful"])
    assert len(lexicons.matcher(project).find("Great, not awful")) == 1


def test_proposals_are_missing_polar_words_and_a_decided_one_stays_away(project):
    lexicons.edit(project, remove=["great", "awful"])
    projects.start_job(project, "propose")
    work()
    first, *rest = found = lexicons.listed(project, State.PROPOSED)
    assert all(item.entry in tiny.OPINIONS[item.polarity] for item in found)
    assert marked(lexicons.examples(project, first)[0]) == [(first.entry, first.polarity)]
    lexicons.edit(project, [replace(first, state=State.KEPT)])
    lexicons.edit(project, [replace(item, state=State.REJECTED) for item in rest])
    list(lexicons.propose(project, silent))
    assert not lexicons.listed(project, State.PROPOSED)
    assert lexicons.entries(project) == {first.entry: first.polarity}


def test_translating_and_then_inflecting(project, write):
    lexicons.translate(project, Translator(str(write("fæl\nflott", "no.txt"))), silent)
    lexicons.expand(project, write("flott\tflotte\tADJ;PL\nfæl\tfælt\tADJ;NEUT", "forms.txt"))
    found = {item.entry: (item.polarity, item.source) for item in lexicons.listed(project)}
    assert found["fæl"] == (BAD, "translation of awful") and found["flotte"] == (GOOD, "inflected")


def test_retraining_can_learn_from_the_lexicon(project, load, starter):
    load(jsonl(tiny.examples(30, seed=2)), "labels.jsonl")
    retraining.retrain(project, retraining.Recipe(System(str(starter), {"lexicon": "own"})))
    tagger = models.tagger(models.model_of(projects.named("hotel")))
    assert "lexicon.weight" in tagger.adapter.weights
