"""The kinds of experiment. Each walks its runs on a bench and makes its results of them."""

from collections.abc import Callable, Sequence

import pandas as pd

from core.errors import UserError
from core.experiments import charts, description, differences, search
from core.experiments.bench import Bench, Results
from core.experiments.measures import Measured, difference
from core.spans import Example

SIZES = (25, 100, 400)


def _arms(bench: Bench) -> dict[str, Sequence[Example]]:
    """What each system is called, and given, without and with any auxiliary data."""
    mixed = bench.lessons(bench.experiment.auxiliary)
    return {"": (), " + auxiliary": mixed} if mixed else {"": ()}


def compare(bench: Bench) -> Results:
    plan = bench.experiment
    tests = {"test": bench.test_set(plan.test, plan.train)}
    pool = bench.lessons(plan.train)
    found: dict[str, Measured] = {
        f"{system}{arm}": bench.measured(system, [pool], bench.size, tests, auxiliary)["test"]
        for system in bench.systems
        for arm, auxiliary in _arms(bench).items()
    }
    table = pd.DataFrame({"System": name, **measured.row()} for name, measured in found.items())
    table["Seconds"] = table.pop("Seconds")
    tables = {"Scores": table}
    (first, base), *others = found.items()
    if others:
        rows = ({"System": name, **difference(base, other)} for name, other in others)
        tables[f"Against {first}"] = pd.DataFrame(rows)
    for name, other in others:
        tables |= differences.tables((first, base), (name, other))
    return Results(tables, charts.comparison(table, _shown(bench, table)), bench.notes)


def _shown(bench: Bench, table: pd.DataFrame) -> str:
    """The main measure, unless some system has no polarity."""
    complete = bench.measure in table and table[bench.measure].notna().all()
    return bench.measure if complete else "Boundaries"


def curve(bench: Bench) -> Results:
    """Nested draws from one source, or with several sources and no sizes, a point for each."""
    plan = bench.experiment
    tests = {"test": bench.test_set(plan.test, plan.train)}
    if len(plan.train) > 1 and not plan.sizes:
        pools = [bench.lessons([source]) for source in plan.train]
        points = [(pool, len(pool)) for pool in pools]
    else:
        pool = bench.lessons(plan.train)
        points = [(pool, size) for size in sorted({min(n, len(pool)) for n in plan.sizes or SIZES})]
    table = pd.DataFrame(
        {"System": f"{system}{arm}", "Sentences": size}
        | bench.measured(system, [pool], size, tests, auxiliary)["test"].row()
        for system in bench.systems
        for arm, auxiliary in _arms(bench).items()
        for pool, size in points
    )
    return Results({"Scores": table}, charts.curve(table, _shown(bench, table)), bench.notes)


def transfer(bench: Bench) -> Results:
    """Every source against every source's test, all trained on as many sentences."""
    plan = bench.experiment
    if len(set(plan.train)) < 2 or len(plan.test) not in (0, len(plan.train)):
        raise UserError("A transfer matrix takes two or more sources, and a test for each or none.")
    if len(bench.systems) > 1 or plan.auxiliary:
        raise UserError(
            "A transfer matrix takes one system and no auxiliary data. Remove the rest."
        )
    names = description.short_names(plan.train)
    tests = {
        name: bench.test_set(plan.test[at : at + 1], [plan.train[at]])
        for at, name in enumerate(names)
    }
    pools = {n: bench.lessons([s]) for n, s in zip(names, plan.train, strict=True)}
    size = min([*map(len, pools.values()), *plan.sizes])
    bench.note(f"Every cell is {bench.measure} after training on {size:,} sentences.")

    def cells(sources: Sequence[str], tested: Sequence[str]) -> dict[str, float]:
        chosen = {name: tests[name] for name in tested}
        found = bench.measured(bench.systems[0], [pools[name] for name in sources], size, chosen)
        return {name: measured.main for name, measured in found.items()}

    rows = {name: cells([name], names) for name in names} | {"All, mixed": cells(names, names)}
    if len(names) > 2:
        rows["The others, mixed"] = {
            name: cells([other for other in names if other != name], [name])[name] for name in names
        }
    table = pd.DataFrame({"Trained on": name, **row} for name, row in rows.items())
    return Results({"Scores": table}, charts.matrix(table), bench.notes)


DESIGNS: dict[str, Callable[[Bench], Results]] = {
    "compare": compare,
    "curve": curve,
    "transfer": transfer,
    "search": search.search,
    "describe": description.describe,
}
