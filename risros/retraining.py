"""Retraining a project's model on its annotations."""

import json
import secrets
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, cast

from core import accuracy, starters
from core.errors import UserError
from core.progress import Report, silent
from core.projects import Project, Version
from core.spans import apart
from core.systems import MODULES
from core.systems.choice import System
from db import annotations, jobs, projects
from db.annotations import Labelled
from risros import access, confining, home, models, sample, sources, vetting
from risros.projects import default_model, find, named, reloaded

if TYPE_CHECKING:
    from core.systems.base import Material
    from core.tagger.predict import AdapterTagger

MOST_TESTED = 2_000
MOST_PRETRAINED_ON = 200_000
OWN = "own"
"""As a system's `lexicon`, the project's own."""


@dataclass(frozen=True)
class Recipe:
    """How a version is trained."""

    system: System
    auxiliary: tuple[str, ...] = ()
    """Other projects, and files by their absolute paths, whose sentences are shuffled in."""

    @classmethod
    def of(cls, version: Version) -> Recipe:
        kept = version.settings or {}
        return cls(System(version.starter, kept.get("given", {})), (*kept.get("auxiliary", ()),))

    @classmethod
    def read(cls, written: str) -> Recipe:
        name, settings, auxiliary = json.loads(written)
        return cls(System(name, settings), (*auxiliary,))

    def written(self) -> str:
        return json.dumps([self.system.name, self.system.settings, self.auxiliary])

    def lasting(self) -> Recipe:
        """With paths that work from any folder."""
        given = self.system.settings
        paths = {key: _lasting(given[key]) for key in _PATHS if key in given}
        system = System(_lasting(self.system.name), given | paths)
        return Recipe(system, tuple(map(sources.lasting, self.auxiliary)))


_PATHS = ("encoder", "vectors", "aligned", "dictionary", "lexicon")


def held_out(items: Sequence[Labelled]) -> tuple[list[Labelled], list[Labelled]]:
    """What to train on and what to test on. No review, and no text, is in both.

    The test is an imported test set; else the random draws, once they are enough to tell anything;
    else, in a large imported corpus, every twentieth review.
    """
    test = [item for item in items if item.is_test]
    if not test:
        drawn = [item for item in items if item.drawn]
        if sum(len(item.example.targets) for item in drawn) >= accuracy.ENOUGH_TARGETS:
            test = drawn
        elif len(items) >= 1_000:
            test = [item for item in items if item.review % 20 == 0]
    reviews, texts = {item.review for item in test}, {item.example.text for item in test}
    train = [i for i in items if i.review not in reviews and i.example.text not in texts]
    # With only a few long reviews, holding any out would leave little to learn from.
    if len(train) * 2 < len(items) - len(test) and not any(item.is_test for item in test):
        return list(items), []
    return train, test[:MOST_TESTED]


@access.owners
def start(project: Project, recipe: Recipe) -> None:
    """Have the worker retrain. It reads all that the recipe names, so that is checked here."""
    old = Recipe.of(models.version(project))
    set_up = {old.system.name, *old.system.settings.values(), *old.auxiliary}
    read = [*recipe.auxiliary, _lexicon(project, recipe)]
    files = [name for name in read if isinstance(_source(project, name), Path)]
    confining.check([*recipe.system.names, *files], project, set_up)
    with home.write() as db:
        jobs.add(db, reloaded(db, project), "train", recipe.written())


def _lexicon(project: Project, recipe: Recipe) -> str:
    name = recipe.system.settings.get("lexicon", OWN)
    return project.name if name == OWN else name


def _source(project: Project, name: str) -> str | Path:
    """Only an absolute path is a file, so that a project that is gone is never taken for one."""
    if not (path := Path(name)).is_absolute() or find(name):
        return named(name).name
    restored = home.uploads_of(project) / path.parent.name / path.name
    return restored if restored.is_file() else path


@access.owners
def retrain(
    project: Project, recipe: Recipe | None = None, report: Report = silent, seed: int = 0
) -> Version:
    """Train a new version, by default as the active one was. Activate it unless it seems worse."""
    lessons, test = held_out(sources.labelled(project))
    if not lessons:
        raise UserError(
            f"{project.name} has no reviewed sentences to learn from. "
            "Annotate some, or import an annotated file."
        )
    report("Loading the model", 0)
    recipe = recipe or Recipe.of(models.version(project))
    material = _material(project, recipe, lessons, test, seed)
    adapter = cast("AdapterTagger", recipe.system.train(material, report)).adapter
    file = home.models_of(project) / f"{secrets.token_hex(6)}.safetensors"
    adapter.save(file)
    try:
        report("Checking the result", 1)
        scores, held_back = vetting.vet(project, recipe.system, str(file), material.examples, test)
        report("Checking the result", 1)
        setup, system = adapter.setup, recipe.system
        settings = {key: value for key, value in setup.settings.items() if key != "pieces"}
        settings |= {"seed": seed, "given": system.settings, "auxiliary": list(recipe.auxiliary)}
        version = Version(0, system.name, time.time(), file.name, setup.encoder, setup.revision)
        version = replace(version, settings=settings, sentences=len(lessons))
        version = replace(version, scores=scores, held_back=held_back)
        with home.write() as db:
            saw = [item.annotation for item in lessons]
            version = projects.add_version(db, reloaded(db, project), version, saw)
    except BaseException:
        file.unlink()
        raise
    if not held_back:
        models.activate(project, version.number)
    return version


def _material(
    project: Project, recipe: Recipe, lessons: list[Labelled], test: list[Labelled], seed: int
) -> Material:
    from core.systems.base import TARGETS, Material

    system, preferences = recipe.system, project.preferences
    system.check(TARGETS)
    if system.boundaries and not preferences.neutral:
        raise UserError("Targets without polarity show as neutral. Switch neutral on in Settings.")
    if getattr(system.options, "pretrain", 0):
        raise UserError("For a project, run risros pretrain, then train from the folder it writes.")
    if project.name in recipe.auxiliary:
        raise UserError(f"{project.name} cannot be its own auxiliary data. Choose another project.")
    mixed = [e for name in recipe.auxiliary for e in sources.examples(_source(project, name))]
    mixed = apart(mixed, (item.example for item in test))
    mixed = mixed if preferences.neutral else [example.without_neutral() for example in mixed]
    lexicon = _lexicon(project, recipe) if system.settings.get("lexicon") else None
    return Material(
        [*(item.example for item in lessons), *mixed],
        preferences.labels,
        lexicon=sources.lexicon(_source(project, lexicon)) if lexicon else None,
        unlabelled=lambda count: vetting.unlabelled(project)[-count:],
        seed=seed,
    )


@access.owners
def pretrain(
    project: Project, model: str | None, epochs: int, folder: Path, report: Report = silent
) -> None:
    """Write the model with its encoder further trained on the project's unreviewed text."""
    from core.systems import pretraining

    if folder.exists() and any(folder.iterdir()):
        raise UserError(
            f"{folder} is not empty, and a version may rest on it. Choose a new folder."
        )
    if not (texts := sample.unreviewed_sentences(project, MOST_PRETRAINED_ON)):
        raise UserError(f"{project.name} has no unreviewed sentences. Load some reviews first.")
    pretraining.pretrain(model or _starter(project), texts, epochs, folder, report)


def _starter(project: Project) -> str:
    """What the project's adapters start from."""
    name = models.version(project).starter
    return default_model() if name in MODULES else name


@access.owners
def use_starter(project: Project, starter: str) -> None:
    """Predict with a starter as it is."""
    confining.check([starter])
    untrained = (v for v in models.versions(project) if v.starter == starter and v.file is None)
    if (version := next(untrained, None)) is None:
        with home.write() as db:
            version = projects.add_version(db, project, Version(0, starter, time.time()), [])
    models.activate(project, version.number)


def _lasting(name: str) -> str:
    return name if name in (*starters.ENCODERS, *MODULES, OWN) else sources.lasting(name)


@access.annotators
def audit(project: Project, report: Report = silent) -> None:
    """Fill the queue of likely mistakes."""
    items = sources.labelled(project)
    if len(items) < 10:
        raise UserError("Finding mistakes takes at least 10 reviewed sentences. Annotate more.")
    from core.systems.adapted import starting_point
    from core.tagger.audit import suspicions

    backbone, start = starting_point(_starter(project), report)
    examples = [item.example for item in items]
    strengths = suspicions(backbone, start, examples, lambda done: report("Checking labels", done))
    with home.write() as db:
        ids = [item.annotation for item in items]
        annotations.set_suspicions(db, dict(zip(ids, strengths, strict=True)))
