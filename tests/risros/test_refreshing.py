import pytest

from core.projects import Preferences
from core.tagger.checkpoint import DOWNLOADING
from risros import insights, projects, queueing, refreshing, retraining
from risros.tasks import TASKS
from risros.worker import MOST_ATTEMPTS, Worker
from tests import tiny
from tests.helpers import details, jsonl, work


@pytest.fixture
def retrained(load, monkeypatch):
    monkeypatch.setattr(refreshing, "REFRESHED", 20)
    monkeypatch.setattr(refreshing, "_PAGE", 7)
    project = load(jsonl(tiny.examples(30)), "a.jsonl")
    load("\n".join(f"The room {number} was great." for number in range(70)))
    work()
    assert projects.summary(project).current == 100
    retraining.retrain(project)
    work()
    return projects.named("hotel")


def test_a_new_version_predicts_only_so_many_again_until_asked(retrained):
    assert projects.summary(retrained).older == 80
    assert "older version predicted 80" in insights.analyse(retrained).basis
    projects.start_job(retrained, "update")
    work()
    assert projects.summary(retrained).older == 0


def test_what_is_looked_at_and_what_is_new_are_always_predicted(retrained, load):
    seen = [detail.id for detail in details(retrained) if detail.version == 0][:5]
    queueing.hold(retrained, "me", "browse", seen)
    work()
    assert [detail.version for detail in details(retrained) if detail.id in seen] == [1] * 5
    load("The bed was awful.")
    work()
    assert projects.summary(retrained).current == 26


def test_switching_neutral_off_predicts_everything_again(retrained):
    projects.prefer(retrained, Preferences(neutral=False))
    work()
    assert projects.summary(retrained).older == 0


def test_restarts_during_a_download_do_not_fail_the_job(load, monkeypatch):
    def stop_during_download(job, report):
        report(DOWNLOADING, 0.5)
        raise SystemExit

    project = load("The room was great.")
    with monkeypatch.context() as patch:
        patch.setitem(TASKS, "predict", stop_during_download)
        for _ in range(MOST_ATTEMPTS + 1):
            with pytest.raises(SystemExit):
                Worker().step()
    work()
    assert projects.summary(project).current == 1


@pytest.mark.parametrize("is_replaced", [True, False])
def test_download_outlives_a_replaced_job_but_not_a_cancelled_one(load, monkeypatch, is_replaced):
    project, shown_messages = load("The room was great."), []

    def interrupt_download(job, report):
        if is_replaced:
            load("The bed was awful.", "second.txt")
        else:
            projects.cancel_job(project, "predict")
        report(DOWNLOADING, 0.5)
        shown_messages.append(projects.current_jobs(project)["predict"].message)
        report("Loading the model", 0)
        pytest.fail("The job was not stopped after its download.")

    with monkeypatch.context() as patch:
        patch.setitem(TASKS, "predict", interrupt_download)
        Worker().step()
    work()
    assert shown_messages == [DOWNLOADING] * is_replaced
    assert projects.summary(project).current == 2 * is_replaced
