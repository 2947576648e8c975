from dataclasses import replace

import pytest

from core.errors import UserError
from core.projects import JobState, Preferences
from core.spans import Example, Polarity
from core.systems.choice import System
from core.tagger import fewshot
from core.tagger.train import Settings
from db import jobs
from risros import home, models, predicting, projects, queueing, retraining, sources, vetting
from risros.worker import Worker
from tests import tiny
from tests.helpers import annotations_seen, answer, details, exported, jsonl, targets_of, work

OPPOSITE = {Polarity.POSITIVE: Polarity.NEGATIVE, Polarity.NEGATIVE: Polarity.POSITIVE}


def flipped(examples):
    return [
        Example(e.text, tuple(replace(t, polarity=OPPOSITE[t.polarity]) for t in e.targets))
        for e in examples
    ]


def train(project):
    projects.start_job(project, "train")
    work()
    return models.versions(project)[-1]


def test_a_version_changes_predictions_not_annotations_and_rolls_back(load, monkeypatch):
    # The tiny encoder needs a higher learning rate than a real one to change its mind.
    monkeypatch.setattr(fewshot, "settings_for", lambda *_: Settings(5, 3e-3))
    project = load("left by train The pool was lovely we came.")
    lessons = [
        tiny.example(e.text, pool="negative") if "pool" in e.text else e
        for e in tiny.examples(950, seed=3)
    ]
    load(jsonl(lessons), "labels.jsonl")
    work()
    before = exported(project)
    assert targets_of(before[0]) == [("pool", "positive")]
    version = train(project)
    after = exported(project)
    assert targets_of(after[0]) == [("pool", "negative")]
    assert [line["targets"] for line in after[1:]] == [line["targets"] for line in before[1:]]
    assert (version.number, version.sentences, version.settings["seed"]) == (1, 950, 0)
    assert len(annotations_seen(project, 1)) == 950
    assert version.scores is None  # Nothing was held out.
    models.activate(project, 0)
    work()
    assert exported(project) == before


def test_a_version_that_scores_worse_is_held_back_with_the_reason(load):
    project = load(jsonl(flipped(tiny.examples(500, seed=3))), "labels.jsonl")
    load(jsonl(tiny.examples(40, seed=4)), "test.jsonl", as_test=True)
    version = train(project)
    assert "where its starter scores" in version.held_back
    assert version.scores["sentences"] >= 35 and version.sentences <= 500
    assert projects.named("hotel").version == 0


def test_labels_without_targets_are_held_back(load):
    project = load(jsonl(Example(f"We came {n}.") for n in range(5)), "labels.jsonl")
    assert "None of the reviewed sentences has a target" in train(project).held_back


def test_labels_of_one_polarity_that_unlearn_the_other_are_held_back(load):
    negative = [e for e in tiny.examples(1200, seed=5) if "great" in e.text or "lovely" in e.text]
    project = load(jsonl(flipped(negative)), "labels.jsonl")
    load("\n".join(e.text for e in tiny.examples(150, seed=6)))
    assert "almost no positive targets" in train(project).held_back


def test_no_review_or_text_is_both_trained_and_tested_on(load):
    project = load(
        "\n".join(f"The room {n} was great. The bed {n % 50} was awful." for n in range(60))
    )
    for number, detail in enumerate(details(project)):
        word = "bed" if number % 2 else "room"
        answer(project, detail, fields={"drawn": number % 7 == 0}, **{word: "positive"})
    lessons, test = retraining.held_out(sources.labelled(project))
    assert len(test) == 18 and len(lessons) > 60
    assert not {i.review for i in lessons} & {i.review for i in test}
    assert not {i.example.text for i in lessons} & {i.example.text for i in test}


def test_a_bare_encoder_can_be_trained(load, encoder):
    project = load(jsonl(tiny.examples(200)), "labels.jsonl")
    retraining.retrain(project, retraining.Recipe(System(str(encoder))))
    model = models.model_of(projects.named("hotel"))
    assert predicting.predict_text("The room was great.", model, True).targets[0].start == 4


def test_without_labels_the_job_fails_with_the_cure(load):
    train(project := load("Fine."))
    job = projects.current_jobs(project)["train"]
    assert job.state is JobState.FAILED and "Annotate some" in job.message


def test_cancelling_leaves_no_version_and_no_file(load, monkeypatch):
    project = load(jsonl(tiny.examples(50)), "labels.jsonl")
    judged = vetting.vet

    def cancel_at_the_last_moment(*arguments):
        projects.cancel_job(project, "train")
        return judged(*arguments)

    monkeypatch.setattr(vetting, "vet", cancel_at_the_last_moment)
    assert train(project).number == 0
    assert projects.current_jobs(project)["train"].state is JobState.CANCELLED
    assert not list(home.models_of(project).iterdir())


@pytest.mark.parametrize(("attempts", "state"), [(1, JobState.DONE), (3, JobState.FAILED)])
def test_a_dead_workers_job_is_resumed_but_not_for_ever(load, attempts, state):
    project = load(jsonl(tiny.examples(20)), "labels.jsonl")
    projects.start_job(project, "train")
    with home.write() as db:
        jobs.update(db, jobs.current(db, project)["train"], state="running", attempts=attempts)
    work()
    assert projects.current_jobs(project)["train"].state is state


def test_what_is_on_screen_is_predicted_first(load):
    project = load("\n".join(f"The room {n} was great." for n in range(100)))
    last = details(project)[-1]
    queueing.hold(project, "me", "browse", [last.id])
    Worker().step()
    assert [detail.id for detail in details(project) if detail.version == 0] == [last.id]


@pytest.mark.parametrize("on", [True, False])
def test_learning_as_you_go(load, on):
    project = load("\n".join(f"The room {n} was great." for n in range(25)))
    projects.prefer(project, Preferences(learn_as_you_go=on))
    for detail in details(project):
        answer(project, detail, room="positive")
    work()
    assert projects.named("hotel").version == int(on)


def test_neutral_can_be_switched_off(load):
    project = load(jsonl([tiny.example("The room was there.", room="neutral")]), "labels.jsonl")
    projects.prefer(project, Preferences(neutral=False))
    assert sources.labelled(projects.named("hotel"))[0].example.targets == ()
    assert targets_of(exported(project)[0]) == [("room", "neutral")]


def test_wrong_labels_head_the_queue_of_likely_mistakes(load):
    examples = [e for e in tiny.examples(120, seed=7) if e.targets]
    project = load(jsonl([*flipped(examples[:4]), *examples[4:]]), "labels.jsonl")
    retraining.audit(project)
    suspects = queueing.upcoming(project, "me", "suspect").sentences
    assert {d.text for d in suspects[:6]} >= {e.text for e in examples[:4]}
    answer(project, suspects[0], fields={"origin": "browse"})
    assert suspects[0].id not in [
        d.id for d in queueing.upcoming(project, "me", "suspect").sentences
    ]


def test_a_lost_model_file_is_named(load):
    version = train(project := load(jsonl(tiny.examples(20)), "labels.jsonl"))
    (home.models_of(project) / version.file).unlink()
    with pytest.raises(UserError, match="lost its file"):
        models.model_of(projects.named("hotel"))


def test_any_tagger_can_be_the_projects_model_and_is_retrained_alike(load, encoder):
    project = load(jsonl(tiny.examples(300)), "labels.jsonl")
    load("We came and the pool was dirty.")
    system = System.parse(f"bilstm-crf vectors={encoder} epochs=8 hidden=32 learning_rate=0.02")
    retraining.start(project, retraining.Recipe(system))
    work()
    assert targets_of(exported(project)[-1]) == [("pool", "negative")]
    again = retraining.retrain(projects.named("hotel"))
    assert (again.starter, again.settings["hidden"], again.is_quick) == ("bilstm-crf", 32, False)
    with pytest.raises(UserError, match="works only with an adapter"):
        models.adapter_tagger(models.model_of(projects.named("hotel")))


def test_auxiliary_data_is_mixed_in_without_the_test_sentences(load, starter, monkeypatch):
    test = list({e.text: e for e in tiny.examples(40, seed=4)}.values())
    project = load(jsonl([tiny.example("A fine bed.", bed="positive")]), "labels.jsonl")
    load(jsonl(test), "test.jsonl", as_test=True)
    load(jsonl([*test, tiny.example("A poor view.", view="negative")]), "a.jsonl", "other")
    seen, learn = [], System.train
    monkeypatch.setattr(System, "train", lambda s, m, r: seen.extend(m.examples) or learn(s, m, r))
    version = retraining.retrain(project, retraining.Recipe(System(str(starter)), ("other",)))
    assert [example.text for example in seen] == ["A fine bed.", "A poor view."]
    assert version.sentences == 1 and retraining.Recipe.of(version).auxiliary == ("other",)
