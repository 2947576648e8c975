"""A search over a system's settings, on Optuna."""

from math import prod
from typing import TYPE_CHECKING

import pandas as pd

from core.errors import UserError
from core.experiments import charts
from core.experiments.bench import Bench, Results
from core.experiments.spec import Experiment
from core.systems.choice import System

if TYPE_CHECKING:
    from optuna import Trial

TRIALS = 20
"""Where a range makes the grid endless."""


def search(bench: Bench) -> Results:
    """Trials are scored on dev. Only the best meets the test set.

    The sampler is seeded, so a resumed search asks for the same trials again and finds them done.
    """
    import optuna

    plan, rows = bench.experiment, []
    if not plan.space and len(bench.systems) < 2:
        raise UserError("A search needs settings to vary, such as epochs=3,5,8, or two systems.")
    test = bench.test_set(plan.test, ()) if plan.test else None
    dev = {"dev": bench.dev or bench.fifth(plan.train)}
    pools, mixed = [bench.lessons(plan.train)], bench.lessons(plan.auxiliary)
    systems = {str(system): system for system in bench.systems}
    grid = {name: choices(values) for name, values in plan.space.items() if not _is_range(values)}
    is_grid = is_foreseeable(plan)
    tried: list[System] = []

    def objective(trial: "Trial") -> float:
        base = trial.suggest_categorical("System", list(systems))
        settings = {name: _suggested(trial, name, values) for name, values in plan.space.items()}
        tried.append(systems[base].setting(**settings))
        measured = bench.measured(tried[-1], pools, bench.size, dev, mixed)["dev"]
        rows.append({"System": base, **settings, **measured.row()})
        return measured.main

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = (
        optuna.samplers.GridSampler({"System": list(systems), **grid}, seed=0)
        if is_grid
        else optuna.samplers.TPESampler(seed=0, n_startup_trials=5)
    )
    count = len(systems) * prod(map(len, grid.values())) if is_grid else plan.trials or TRIALS
    if count > 10_000:
        raise UserError(f"This grid has {count:,} cells. Vary less, or give a number of trials.")
    study = optuna.create_study(direction="maximize", sampler=sampler)
    study.optimize(objective, count)
    ranked = sorted(study.trials, key=lambda trial: -(trial.value or 0))
    table = pd.DataFrame(rows).iloc[[trial.number for trial in ranked]]
    tables = {"Trials, on dev": table.drop_duplicates(["System", *plan.space])}
    if test:
        best = tried[ranked[0].number]
        final = bench.measured(best, pools, bench.size, {"test": test}, mixed)["test"]
        tables["The best, on test"] = pd.DataFrame([{"System": str(best), **final.row()}])
    points = pd.DataFrame({"System": str(tried[t.number]), "Dev score": t.value} for t in ranked)
    return Results(
        tables, charts.comparison(points.drop_duplicates()[:30], "Dev score"), bench.notes
    )


def is_foreseeable(plan: Experiment) -> bool:
    """Whether its trials are the same whatever the earlier ones score."""
    return plan.trials is None and not any(map(_is_range, plan.space.values()))


def choices(values: str) -> list[str]:
    return list(dict.fromkeys(value.strip() for value in values.split(",")))


def _is_range(values: str) -> bool:
    return ".." in values and "/" not in values and "\\" not in values


def _suggested(trial: "Trial", name: str, values: str) -> str:
    """A range of a factor of ten or more is searched on a log scale."""
    if not _is_range(values):
        return trial.suggest_categorical(name, choices(values))
    ends = [end.strip() for end in values.split("..")]
    try:
        low, high = map(float, ends)
        log = 0 < 10 * low <= high
        if all(end.isdigit() for end in ends):
            return str(trial.suggest_int(name, int(low), int(high), log=log))
        return f"{trial.suggest_float(name, low, high, log=log):.3g}"
    except ValueError:
        raise UserError(f"{name}={values} is no range. Write it as {name}=0.001..0.01") from None
