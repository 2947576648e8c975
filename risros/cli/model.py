"""Commands that run, train and move models."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from risros.cli.shared import (
    Drop,
    File,
    Keep,
    LabelMap,
    Model,
    OfProject,
    Output,
    ProjectName,
    Ray,
    Sheet,
    TextColumn,
    chosen_model,
    progress_bar,
    project_named,
    reading,
    say,
    say_notes,
)
from risros.files import replacing

commands = Typer()


@commands.command()
def predict(
    file: File,
    project: OfProject = None,
    model: Model = None,
    text: TextColumn = None,
    sheet: Sheet = None,
    keep: Keep = None,
    drop: Drop = None,
    ray: Ray = None,
) -> None:
    """Print each review's targets as JSON Lines."""
    from core.formats import jsonfile, native
    from core.formats.entries import Notes
    from risros.cluster import connected
    from risros.predicting import predict_file

    notes, options = Notes(), reading(text, sheet, keep, drop)
    out = sys.stdout.buffer
    with connected(ray) as cluster, progress_bar() as report:
        reviews = predict_file(file, *chosen_model(project, model), options, notes, report, cluster)
        jsonfile.write_lines(map(native.predicted, reviews), out)
    say_notes(notes)


@commands.command()
def train(
    project: ProjectName,
    model: Annotated[
        str | None,
        Option(
            "--model",
            "-m",
            help="xlm-r, m-bert, a model's folder, any encoder, bilstm-crf or full.",
        ),
    ] = None,
    setting: Annotated[
        list[str] | None, Option("--set", help="Such as epochs=3.", metavar="NAME=VALUE")
    ] = None,
    auxiliary: Annotated[
        list[str] | None, Option(help="Another project or annotated file to mix in.")
    ] = None,
    seed: Annotated[int, Option(min=0, max=2**31, help="Decides the order of training.")] = 0,
) -> None:
    """Retrain on the project's annotations and make the result active."""
    from core.systems.choice import System, settings_of
    from risros import models
    from risros.retraining import Recipe, retrain

    found = project_named(project)
    usual = Recipe(System(model)) if model else Recipe.of(models.version(found))
    system = usual.system.setting(**settings_of(setting or ()))
    recipe = Recipe(system, (*(auxiliary or usual.auxiliary),)).lasting()
    with progress_bar() as report:
        version = retrain(found, recipe, report, seed)
    state = "held back" if version.held_back else "active"
    print(f"Version {version.number}, trained on {version.sentences:,} sentences, is {state}.")
    if scores := version.scores:
        print(f"Strict F1 {scores['f1']:.1%} ({scores['low']:.1%} to {scores['high']:.1%}).")
    if version.held_back:
        say(f"{version.held_back} To use it anyway: risros versions --activate {version.number}")


@commands.command()
def evaluate(
    file: File,
    project: OfProject = None,
    model: Model = None,
    label: LabelMap = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON, with scores from 0 to 1.")] = False,
) -> None:
    """Score a model against an annotated file."""
    from core.formats.entries import Notes
    from risros import evaluating

    notes, options = Notes(), reading(labels=label)
    with progress_bar() as report:
        table = evaluating.evaluate(file, *chosen_model(project, model), options, notes, report)
    say_notes(notes)
    if as_json:
        print(json.dumps(table, indent=2))
        return
    for name, scores in table.items():
        print(f"{name:26}" + "  ".join(f"{key} {100 * value:.1f}" for key, value in scores.items()))


@commands.command()
def versions(
    project: ProjectName,
    activate: Annotated[int | None, Option(help="Make this version the active one.")] = None,
) -> None:
    """List a project's model versions, or roll back to one."""
    from risros import models

    if activate is not None:
        models.activate(project_named(project), activate)
    found = project_named(project)
    for version in models.versions(found):
        f1 = f"F1 {version.scores['f1']:.1%}" if version.scores else "not scored"
        active = "\tactive" * (version.number == found.version)
        print(f"{version.number}\t{version.starter}\t{version.sentences} sentences\t{f1}{active}")


@commands.command("export-model")
def export_model(
    output: Output,
    project: OfProject = None,
    model: Model = None,
    transformers: Annotated[
        bool, Option("--transformers", help="Write a token-classification folder instead.")
    ] = False,
) -> None:
    """Write a model as a small adapter file that another Risros can load."""
    from risros import exporting, models

    name, _ = chosen_model(project, model)
    if transformers:
        with progress_bar() as report:
            found = project_named(project) if project else None
            exporting.export_transformers(name, found, output, report)
    else:
        with replacing(output) as out:
            out.write(models.adapter_bytes(name))
    say(f"Wrote {output}.")


@commands.command()
def starter(
    data: Annotated[Path, Argument(help="The folder of public corpora.")],
    output: Output,
    encoder: Annotated[str, Option(help="xlm-r, m-bert, or any encoder.")] = "xlm-r",
    without: Annotated[
        list[str] | None, Option(help="A corpus, domain or language to omit.")
    ] = None,
    epochs: Annotated[int, Option(min=1)] = 3,
    learning_rate: float = 8e-4,
    depth: Annotated[int | None, Option(min=1, help="Use only this many blocks.")] = None,
    seed: Annotated[int, Option(min=0, max=2**31)] = 0,
    shrink: Annotated[float, Option(min=0, max=1, help="The share of the update to keep.")] = 1,
    start: Annotated[Path | None, Option(help="Continue from the starter in this folder.")] = None,
    twice: Annotated[list[str] | None, Option(help="A corpus to see twice as often.")] = None,
    sentences: Annotated[bool, Option(help="Learn the polarity of sentences too.")] = True,
) -> None:
    """Train a starter on the public corpora. Run it again to resume."""
    from core.starters.build import Recipe, build

    left_out, doubled = tuple(without or ()), tuple(twice or ())
    recipe = Recipe(
        encoder, left_out, epochs, learning_rate, depth, seed, shrink, doubled, sentences
    )
    with progress_bar() as report:
        build(data, recipe, output, start, lambda done: report("Training", done))
    say(f"Wrote {output}.")
