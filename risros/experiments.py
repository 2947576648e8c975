"""Saving, estimating, running and resuming the Lab's experiments.

Each is a folder with its specification, a copy of its sentences, and a file for each finished run.
"""

import json
import re
import shutil
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import pandas as pd
from filelock import FileLock, Timeout
from pydantic import TypeAdapter

from core.errors import UserError
from core.experiments import runs, search
from core.experiments.bench import Bench, Results
from core.experiments.designs import DESIGNS
from core.experiments.runs import Outcome, Run
from core.experiments.spec import Data, Experiment
from core.progress import Report
from core.projects import Job
from core.tagger.checkpoint import DOWNLOADING
from db import jobs
from risros import access, estimates, gathering, home, projects
from risros.cluster import Cluster
from risros.estimates import Estimate
from risros.files import replacing

SPECIFICATION = "experiment.json"
_MAKER = "maker.txt"

_DATA, _OUTCOME = TypeAdapter(Data), TypeAdapter(Outcome)


def names() -> list[str]:
    """The newest first."""
    files = sorted(home.experiments().glob(f"*/{SPECIFICATION}"), key=lambda f: -f.stat().st_mtime)
    return [folder.name for folder in _open_ones([file.parent for file in files])]


def _open_ones(folders: list[Path]) -> list[Path]:
    """A person has those that they made, while they are in all the projects that those used."""
    if (who := access.person()) is None:
        return folders
    keys = {project.key for project in projects.every()}
    return [
        folder
        for folder in folders
        if (maker := folder / _MAKER).exists()
        and maker.read_text() == who
        and keys.issuperset((folder / home.USES).read_text().split())
    ]


def unused_name(kind: str) -> str:
    taken = [folder.name for folder in home.experiments().glob("*")]
    return next(name for n in range(len(taken) + 1) if (name := f"{kind}-{n + 1}") not in taken)


def _folder(name: str) -> Path:
    if not re.fullmatch(r"\w([\w .-]{0,78}\w)?", name):
        raise UserError("Name the experiment with up to 80 letters, digits, spaces and dashes.")
    folder = home.experiments() / name
    if (folder / SPECIFICATION).exists() and not _open_ones([folder]):
        raise UserError(f"The experiment {name} is not yours. Choose another name.")
    return folder


def specification(name: str) -> Experiment:
    if name not in names():
        cure = f"There are: {', '.join(names())}." if names() else "None has been made yet."
        raise UserError(f"There is no experiment called {name}. {cure}")
    return read_specification(_folder(name) / SPECIFICATION)


def read_specification(file: Path) -> Experiment:
    try:
        return Experiment.checked(json.loads(file.read_bytes()))
    except ValueError, RecursionError:
        raise UserError(f"{file.name} is not JSON. Give an experiment's specification.") from None


def save(name: str, experiment: Experiment, data: Data) -> None:
    """Keep it under this name. Saving the same again keeps its finished runs."""
    access.require_entry()
    gathering.confine(experiment)
    folder = _folder(name)
    if (folder / SPECIFICATION).exists():
        if specification(name) != experiment or _data(name) != data:
            raise UserError(f"{name} has other settings or sentences. Choose another name.")
        return
    _planned(experiment, data)  # Any fault in it shows here, before it is kept.
    used = [p.key for s in (*experiment.sources, *data.lexicons) if (p := projects.find(s))]
    (folder / "runs").mkdir(parents=True, exist_ok=True)
    (folder / home.USES).write_text("\n".join(used))
    if who := access.person():
        (folder / _MAKER).write_text(who)
    _write(folder / "data.json", _DATA.dump_json(data))
    _write(folder / SPECIFICATION, experiment.model_dump_json(indent=2).encode())


def _write(file: Path, content: bytes) -> None:
    with replacing(file) as out:
        out.write(content)


def _data(name: str) -> Data:
    return _DATA.validate_json((_folder(name) / "data.json").read_bytes())


def _walk(experiment: Experiment, data: Data, perform: Callable[[Run], Outcome]) -> Results:
    return DESIGNS[experiment.kind](Bench(experiment, data, perform))


def _planned(experiment: Experiment, data: Data, name: str | None = None) -> list[Run]:
    """Its runs. A search's later ones are a guess, since they depend on the earlier ones."""
    planned = {}

    def note(run: Run) -> Outcome:
        planned[run.key] = run
        return (name and _finished(name, run)) or runs.blank(run)

    _walk(experiment, data, note)
    return list(planned.values())


def _run_file(name: str, run: Run) -> Path:
    return _folder(name) / "runs" / f"{run.key}.json"


def _finished(name: str, run: Run) -> Outcome | None:
    file = _run_file(name, run)
    return _OUTCOME.validate_json(file.read_bytes()) if file.exists() else None


def estimate(experiment: Experiment, data: Data, name: str | None = None) -> Estimate:
    planned = _planned(experiment, data, name)
    return estimates.estimate(len(planned), _left(name, planned) if name else planned)


def _left(name: str, planned: list[Run]) -> list[Run]:
    return [run for run in planned if not _run_file(name, run).exists()]


def estimate_of(name: str) -> Estimate:
    return estimate(specification(name), _data(name), name)


def run(name: str, report: Report, cluster: Cluster | None = None) -> Results:
    """Do the runs that are not finished, and keep the results."""
    experiment, data, folder = specification(name), _data(name), _folder(name)
    planned = _planned(experiment, data, name)
    whole, seen = sum(item.seconds for item in planned), dict[str, float]()
    foreseen = _left(name, planned) if search.is_foreseeable(experiment) else []
    remote = cluster and cluster.performer(foreseen, data)

    def perform(item: Run) -> Outcome:
        before, number = sum(seen.values()), min(len(seen) + 1, len(planned))
        seen[item.key] = item.seconds
        if outcome := _finished(name, item):
            return outcome

        def tell(stage: str, done: float) -> None:
            run_fraction = 0 if stage == DOWNLOADING else done  # The estimate has no download.
            share = min((before + run_fraction * item.seconds) / whole, 0.99)
            report(f"Run {number} of {len(planned)}, {item.system.name}: {stage}", share)

        began = time.perf_counter()
        tell("Starting", 0)
        outcome = remote(item) if remote else runs.perform(item, data, folder / "encoders", tell)
        _write(_run_file(name, item), _OUTCOME.dump_json(outcome))
        if not remote:
            estimates.learn_pace(item, time.perf_counter() - began)
        return outcome

    try:
        with FileLock(folder / "running.lock", timeout=0):
            found = _walk(experiment, data, perform)
    except Timeout:
        raise UserError(f"{name} is already running. Wait for it, or cancel it.") from None
    shutil.rmtree(folder / "encoders", ignore_errors=True)
    tables = {title: table.to_dict("split", index=False) for title, table in found.tables.items()}
    kept = {"tables": tables, "chart": found.chart.to_dict(), "notes": found.notes}
    _write(folder / "results.json", json.dumps(kept).encode())
    return replace(found, chart=kept["chart"])


def results(name: str) -> Results | None:
    """With the chart as Vega-Lite. None until the experiment has finished."""
    if not (file := _folder(name) / "results.json").exists():
        return None
    kept = json.loads(file.read_bytes())
    tables = {title: pd.DataFrame(**table) for title, table in kept["tables"].items()}
    return Results(tables, kept["chart"], kept["notes"])


def finished(name: str) -> Results:
    if found := results(name):
        return found
    raise UserError(f"The experiment {name} has been deleted. Run it again.")


def files(name: str, found: Results) -> Iterator[tuple[str, bytes]]:
    """Everything to take away: the specification, the chart, and each table in each format."""
    import vl_convert

    from core.experiments.tables import FORMATS

    yield SPECIFICATION, (_folder(name) / SPECIFICATION).read_bytes()
    chart: dict[str, Any] = (
        found.chart if "hconcat" in found.chart else found.chart | {"width": 560}
    )
    yield "chart.svg", vl_convert.vegalite_to_svg(chart, allowed_base_urls=[]).encode()
    for number, table in enumerate(found.tables.values(), 1):
        for form in FORMATS.values():
            yield f"table-{number}{form.suffix}", form.file(table)


def start(name: str) -> None:
    """Have the Lab's worker run it."""
    with home.write() as db:
        jobs.add(db, None, "experiment", _folder(name).name)


def job_of(name: str) -> Job | None:
    with home.read() as db:
        return jobs.experiments(db).get(_folder(name).name)


def cancel(name: str) -> None:
    with home.write() as db:
        jobs.cancel(db, None, "experiment", _folder(name).name)


def delete(name: str) -> None:
    specification(name)
    cancel(name)
    shutil.rmtree(_folder(name))
