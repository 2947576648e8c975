import pytest

from core.errors import UserError
from core.filters import Filter
from core.progress import silent
from core.translation.translators import Translator
from risros import projects, translating
from tests import tiny
from tests.helpers import details, exported, jsonl, marked, targets_of, work

ORIGINALS = [
    tiny.example("The front desk was great.", **{"front desk": "positive"}),
    tiny.example("The pool was dirty.", pool="negative"),
    tiny.example("The bed was awful.", bed="negative"),
]


def test_a_translation_is_a_project_with_both_sides(load, write):
    project = load(jsonl(ORIGINALS), "labels.jsonl")
    assert translating.texts("hotel").splitlines() == [example.text for example in ORIGINALS]
    file = write("The front desk was lovely.\n...\n\n", "translated.txt")
    translating.start(project, "translated", Translator(str(file)))
    work()
    job = projects.current_jobs(project)["translate"]
    assert "1 of 3 targets were carried over (33.3%)" in job.message
    made = translating.made_by(job)
    whole, lost = exported(made)
    assert targets_of(whole) == [("front desk", "positive")] and whole["reviewed"]
    assert not lost["reviewed"] and details(made)[0].history[0].origin == "projection"
    original, translation = translating.both_sides(made, Filter(), 0)[0]
    assert original.text == ORIGINALS[0].text and marked(original) == marked(translation)
    with pytest.raises(UserError, match="already a project"):
        translating.translate("hotel", "translated", Translator(str(file)), silent)
