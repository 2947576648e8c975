"""A check on the whole chain: our legroom sentiment against the passengers' own legroom rating.

python -m benchmarks.legroom DATA
"""

import sys
from pathlib import Path

import pandas as pd

from benchmarks.common import heading, row
from db import insights as stored
from db.scope import Scope
from risros import home, importing, insights, models, reporting


def main(data: str) -> None:
    project = importing.import_file(Path(data, "reviews/airline-seats.csv"), "seats").project
    reporting.bring_up_to_date(project, models.silent)
    analysis = insights.analyse(project)
    [topic] = [name for name, terms in analysis.terms.items() if "legroom" in terms]
    opinions = analysis.findings.about([topic]).set_index("review")
    with home.read() as db:
        columns = ("seat_legroom_rating", "airline_name")
        rating, airline = (stored.column(db, Scope(db, project), name) for name in columns)
    ours = opinions["praised"].astype(int) - opinions["criticised"].astype(int)
    table = pd.DataFrame(
        {"ours": ours, "theirs": pd.to_numeric(rating), "airline": airline}
    ).dropna()
    airlines = (
        table.groupby("airline").filter(lambda rows: len(rows) >= 10).groupby("airline").mean()
    )
    heading("Unit", "Count", "Pearson's r")
    for name, part in (
        ("Reviews that mention legroom", table),
        ("Airlines with 10 such", airlines),
    ):
        row(name, len(part), f"{part['ours'].corr(part['theirs']):.2f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
