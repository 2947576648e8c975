"""What each kind of job does. It yields where others may go ahead, and last its message."""

import json
from collections.abc import Callable, Iterator

from core.progress import Report
from core.projects import Job, Project
from core.translation.translators import Translator
from risros import (
    home,
    indexing,
    lexicons,
    projects,
    refreshing,
    retraining,
    topics,
    translating,
)

Steps = Iterator[str | None]


def _project(job: Job) -> Project:
    with home.read() as db:
        return projects.owner(db, job)


def _predict(job: Job, report: Report) -> Steps:
    """A new version, or new sentences, queue a new job in this one's place."""
    return refreshing.refresh(_project(job), report, everything=job.kind == "update")


def _train(job: Job, report: Report) -> Steps:
    recipe = retraining.Recipe.read(job.argument) if job.argument else None
    version = retraining.retrain(_project(job), recipe, report)
    yield f"Version {version.number} is {'held back' if version.held_back else 'active'}."


def _audit(job: Job, report: Report) -> Steps:
    retraining.audit(_project(job), report)
    yield None


def _group(job: Job, report: Report) -> Steps:
    topics.group(_project(job), report)
    yield None


def _propose(job: Job, report: Report) -> Steps:
    return lexicons.propose(_project(job), report)


def _experiment(job: Job, report: Report) -> Steps:
    from risros import experiments

    experiments.run(job.argument or "", report)
    yield None


def _translate(job: Job, report: Report) -> Steps:
    name, translator = json.loads(job.argument or "")
    done = translating.translate(_project(job).name, name, Translator.read(translator), report)
    yield " ".join([str(done), *(f"{line}." for line in done.notes.lines(0))])


def _translate_lexicon(job: Job, report: Report) -> Steps:
    added = lexicons.translate(_project(job), Translator.read(job.argument or ""), report)
    yield " ".join([str(added), *(f"{line}." for line in added.notes.lines(5))])


# Most urgent first.
TASKS: dict[str, Callable[[Job, Report], Steps]] = {
    "train": _train,
    "audit": _audit,
    "group": _group,
    "propose": _propose,
    "predict": _predict,
    "update": _predict,
    "index": indexing.index,
    "translate-lexicon": _translate_lexicon,
    "translate": _translate,
    "experiment": _experiment,
}
