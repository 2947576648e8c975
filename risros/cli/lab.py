"""The Lab's commands: experiments, translation and further pretraining."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option, Typer

from core.errors import UserError
from risros.cli.shared import Output, ProjectName, Ray, progress_bar, project_named, say, say_notes

if TYPE_CHECKING:
    from core.experiments.bench import Results

commands = Typer()

Sources = list[str] | None


class Form(StrEnum):
    MARKDOWN = "markdown"
    CSV = "csv"
    LATEX = "latex"


@commands.command()
def experiment(
    what: Annotated[
        str,
        Argument(
            help="compare, curve, transfer, search or describe; a saved experiment's name, to "
            "resume or show it; or a specification's file, to repeat it."
        ),
    ],
    train: Annotated[Sources, Option(help="A project or an annotated file.")] = None,
    test: Annotated[Sources, Option(help="Else a fifth of the training sentences.")] = None,
    dev: Annotated[Sources, Option(help="For choosing an epoch or a setting.")] = None,
    auxiliary: Annotated[Sources, Option(help="Run with and without this mixed in.")] = None,
    system: Annotated[Sources, Option(help="Such as 'full encoder=m-bert epochs=3'.")] = None,
    size: Annotated[list[int] | None, Option(help="Sentences to train on.")] = None,
    seeds: Annotated[int, Option(help="Runs of each system.")] = 3,
    vary: Annotated[Sources, Option(help="To search: epochs=3,5 or dropout=0.1..0.5.")] = None,
    trials: Annotated[int | None, Option(help="To search: else the whole grid.")] = None,
    name: Annotated[str | None, Option(help="To save it under.")] = None,
    estimate: Annotated[bool, Option("--estimate", help="Only say how long it takes.")] = False,
    form: Annotated[Form, Option("--format", "-f", help="Of the printed tables.")] = Form.MARKDOWN,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A folder for the chart and all tables.")
    ] = None,
    ray: Ray = None,
) -> None:
    """Train systems and compare them. Finished runs are kept, so a stopped one resumes."""
    from core.experiments.designs import DESIGNS
    from core.experiments.spec import Experiment
    from core.systems.choice import settings_of
    from risros import experiments, gathering
    from risros.cluster import connected

    if what in DESIGNS or (Path(what).is_file() and what not in experiments.names()):
        if what in DESIGNS and not train:
            raise UserError("Say what to train on or describe: --train PROJECT or --train FILE.")
        given = {"train": train, "test": test, "dev": dev, "auxiliary": auxiliary, "sizes": size}
        given |= {"systems": system}
        fields = {"kind": what, "seeds": seeds, "trials": trials, "space": settings_of(vary or ())}
        plan = (
            Experiment.checked(fields | {key: value for key, value in given.items() if value})
            if what in DESIGNS
            else experiments.read_specification(Path(what))
        )
        data = gathering.gather(plan)
        if estimate:
            print(experiments.estimate(plan, data))
            return
        experiments.save(what := name or experiments.unused_name(plan.kind), plan, data)
        say(f"Saved. To resume or show it: risros experiment '{what}'")
    (print if estimate else say)(experiments.estimate_of(what))
    if not estimate:
        with connected(ray) as cluster, progress_bar() as report:
            found = experiments.results(what) or experiments.run(what, report, cluster)
        _show(what, found, form, output)


def _show(name: str, found: Results, form: Form, output: Path | None) -> None:
    from core.experiments.tables import FORMATS
    from risros import experiments

    # CSV holds one table, and lists of sentences would bury the rest.
    tables = {title: table for title, table in found.tables.items() if "Sentence" not in table}
    for title in list(tables)[: 1 if form is Form.CSV else None]:
        say(f"\n{title}")
        print(FORMATS[form].text(tables[title]), flush=True)
    for note in found.notes:
        say(note)
    if output:
        output.mkdir(parents=True, exist_ok=True)
        for file, content in experiments.files(name, found):
            (output / file).write_bytes(content)


@commands.command("experiments")
def list_experiments(
    delete: Annotated[str | None, Option(help="Delete this one, with its runs.")] = None,
) -> None:
    """List the saved experiments."""
    from risros import experiments

    if delete:
        experiments.delete(delete)
    for name in experiments.names():
        state = "finished" if experiments.results(name) else "unfinished"
        print(f"{name}\t{experiments.specification(name).kind}\t{state}")


@commands.command()
def translate(
    source: Annotated[str, Argument(help="A project or an annotated file.")],
    project: Annotated[str | None, Option("--project", "-p", help="The new project.")] = None,
    translator: Annotated[
        str | None, Option("--with", help="apertium:PAIR, a model, or a file of translations.")
    ] = None,
    prefix: Annotated[str, Option(help="What the model wants before each text.")] = "",
    texts: Annotated[bool, Option("--texts", help="Only print what is to be translated.")] = False,
) -> None:
    """Translate labelled sentences into a new project, carrying their targets over."""
    from core.translation.translators import Translator
    from risros import translating

    if texts:
        print(translating.texts(source), end="")
        return
    if not (project and translator):
        raise UserError("Name the new project with --project, and the translator with --with.")
    with progress_bar() as report:
        result = translating.translate(source, project, Translator(translator, prefix), report)
    print(result)
    say_notes(result.notes)


@commands.command()
def pretrain(
    project: ProjectName,
    output: Output,
    model: Annotated[str | None, Option("--model", "-m", help="A starter or an encoder.")] = None,
    epochs: Annotated[int, Option(min=1)] = 1,
) -> None:
    """Continue an encoder's masked-word training on a project's unreviewed text."""
    from risros import retraining

    with progress_bar() as report:
        retraining.pretrain(project_named(project), model, epochs, output, report)
    say(f"Wrote {output}. Use it with: risros train --project NAME --model {output}")
