"""Whether a confidence of 0.8 means that four such targets in five are right.

python -m benchmarks.calibration DATA PLOT.svg
"""

import random
import sys
from pathlib import Path

import altair as alt
import pandas as pd

from benchmarks.common import heading, row
from core.starters import ENCODERS, corpora
from core.tagger.calibrate import outcomes
from risros import models


def main(data: str, plot: str) -> None:
    test = random.Random(0).sample(corpora.mixture(Path(data), "test", (), 1, 0), 2_500)
    heading("Starter", "Targets", "Expected calibration error")
    tables = []
    for starter in ENCODERS:
        judged = outcomes(test, models.tagger(starter).targets([e.text for e in test]))
        frame = pd.DataFrame(judged, columns=["confidence", "right"])
        bins = frame.groupby((frame["confidence"] * 10).clip(upper=9).astype(int).rename("bin"))
        gaps = (bins["confidence"].sum() - bins["right"].sum()).abs()
        row(starter, len(frame), f"{gaps.sum() / len(frame):.3f}")
        tables.append(bins.mean().assign(starter=starter))
    unit = alt.Scale(domain=[0, 1])
    axes = alt.X("confidence", scale=unit), alt.Y("right", title="share right", scale=unit)
    ideal = alt.Chart(pd.DataFrame({"confidence": [0, 1], "right": [0, 1]}))
    chart = alt.Chart(pd.concat(tables)).mark_line(point=True).encode(*axes, color="starter")
    (ideal.mark_line(color="grey", strokeDash=[4, 4]).encode(*axes) + chart).save(plot)


if __name__ == "__main__":
    main(*sys.argv[1:])
