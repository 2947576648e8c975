"""Reading the sentences and lexicons that an experiment names."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from core.errors import UserError
from core.experiments import search
from core.experiments.spec import Data, Experiment
from core.spans import Example
from core.systems.base import SENTENCES, TARGETS
from core.systems.choice import System
from risros import confining, projects, sample, sources


def gather(experiment: Experiment, files: Mapping[str, Path] | None = None) -> Data:
    """Read every source. `files` says where the sources that were uploaded are."""

    def place(source: str) -> str | Path:
        return (files or {}).get(source, source)

    confine(experiment)
    known = {s: project for s in experiment.sources if (project := projects.find(s))}
    tests = {s: found for s, project in known.items() if (found := sources.test_set(project))}
    only_tested = set(tests) - {*experiment.train, *experiment.dev, *experiment.auxiliary}
    corpora = {s: sources.examples(place(s)) for s in experiment.sources if s not in only_tested}
    systems = list(map(System.parse, experiment.systems))
    lists = {system.settings["lexicon"] for system in systems if "lexicon" in system.settings}
    lists.update(
        search.choices(experiment.space["lexicon"]) if "lexicon" in experiment.space else ()
    )
    unlabelled = {
        s: sample.unreviewed_sentences(known[s], 20_000) for s in experiment.train if s in known
    }
    data = Data(corpora, {name: sources.lexicon(place(name)) for name in lists}, unlabelled, tests)
    tagged = all(example.tagged for corpus in corpora.values() for example in corpus)
    if experiment.kind == "describe" or (
        tagged and all(TARGETS in s.module.TASKS for s in systems)
    ):
        return data
    return replace(data, corpora=_graded(corpora), tests=_graded(tests), task=SENTENCES)


def confine(experiment: Experiment) -> None:
    varied = {key: values for key, values in experiment.space.items() if key != "lexicon"}
    confining.check(name for system in experiment.systems for name in System.parse(system).names)
    confining.check(value for values in varied.values() for value in search.choices(values))


def _graded(corpora: Mapping[str, list[Example]]) -> dict[str, list[Example]]:
    """Only their sentence labels."""
    graded = {}
    for source, corpus in corpora.items():
        graded[source] = [replace(e, targets=(), tagged=False) for e in corpus if e.label]
        if not graded[source]:
            raise UserError(
                f"{source} has no sentence labels, which another source or a system here calls "
                "for. Give every source targets, or every source sentence labels."
            )
    return graded
