"""The charts of experiments' results."""

from typing import Any

import altair as alt
import pandas as pd

from core.experiments.measures import SPREAD

Chart = Any

_COLOUR = "#14939c"
_LEGEND = alt.Legend(title=None, orient="top", labelLimit=420, columns=2)


def _with_spread(table: pd.DataFrame, measure: str) -> pd.DataFrame:
    spread = table.get(measure + SPREAD, 0)
    points = table.filter(["System", "Sentences"]).assign(score=table[measure].round(1))
    low, high = table[measure] - spread, table[measure] + spread
    return points.assign(low=low, high=high, rank=range(len(table)))


def _in_order(field: str, by: str) -> dict[str, Any]:
    return {"shorthand": f"{field}:N", "sort": alt.EncodingSortField(by, op="min")}


def comparison(table: pd.DataFrame, measure: str) -> Chart:
    rows = alt.Y(**_in_order("System", "rank"), title=None, axis=alt.Axis(labelLimit=420))
    base = alt.Chart(_with_spread(table, measure), height=alt.Step(32)).encode(rows)
    bars = base.mark_bar(color=_COLOUR, cornerRadius=3).encode(
        alt.X("score:Q", title=measure), tooltip=["System:N", "score:Q"]
    )
    return alt.layer(
        bars, base.mark_rule(strokeWidth=2, color="#86909a").encode(x="low", x2="high")
    )


def curve(table: pd.DataFrame, measure: str) -> Chart:
    sizes = sorted({int(size) for size in table["Sentences"]})
    base = alt.Chart(_with_spread(table, measure), height=320).encode(
        alt.X("Sentences:Q", scale=alt.Scale(type="log", nice=False), axis=alt.Axis(values=sizes)),
        alt.Color("System:N", scale=alt.Scale(scheme="dark2"), legend=_LEGEND),
    )
    lines = base.mark_line(point=True).encode(
        alt.Y("score:Q", title=measure), tooltip=["System:N", "Sentences:Q", "score:Q"]
    )
    return alt.layer(lines, base.mark_rule(strokeWidth=2).encode(y="low:Q", y2="high:Q"))


def matrix(table: pd.DataFrame) -> Chart:
    cells = pd.DataFrame(
        {"trained": trained, "tested": tested, "score": score, "row": row, "column": column}
        for row, (trained, *scores) in enumerate(table.to_numpy())
        for column, (tested, score) in enumerate(zip(table.columns[1:], scores, strict=True))
    )
    across = alt.Axis(orient="top", labelAngle=0, labelOverlap=False)
    base = alt.Chart(cells, height=alt.Step(34)).encode(
        alt.X(**_in_order("tested", "column"), title="Tested on", axis=across),
        alt.Y(**_in_order("trained", "row"), title="Trained on"),
    )
    shade = alt.Scale(range=["#f6f1ea", "#4fb3ba"], interpolate="rgb")
    tiles = base.mark_rect(stroke="#fff").encode(alt.Color("score:Q", scale=shade, legend=None))
    return alt.layer(
        tiles, base.mark_text(color="#1c272b").encode(alt.Text("score:Q", format=".1f"))
    )


def description(lengths: pd.DataFrame, growth: pd.DataFrame) -> Chart:
    colour = alt.Color("Corpus:N", scale=alt.Scale(scheme="dark2"), legend=_LEGEND)
    bars = pd.DataFrame(
        {"length": length, "rank": rank, "Corpus": corpus, "Targets": count}
        for rank, (length, *counts) in enumerate(lengths.to_numpy())
        for corpus, count in zip(lengths.columns[1:], counts, strict=True)
    )
    across = alt.X(**_in_order("length", "rank"), title="Words in the target")
    histogram = alt.Chart(bars, width=300, height=240).mark_bar()
    base = alt.Chart(growth, width=300, height=240).encode(alt.X("Words:Q"), colour)
    seen = base.mark_circle(size=18).encode(alt.Y("Unique:Q", title="Unique words, and Heaps' law"))
    return alt.hconcat(
        histogram.encode(across.axis(labelAngle=0), alt.Y("Targets:Q"), colour, xOffset="Corpus:N"),
        alt.layer(seen, base.mark_line(strokeWidth=1).encode(y="Fitted:Q")),
    )
