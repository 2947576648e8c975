"""The charts, for the page and for the report. Each has a selection called `picked`."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

Chart = Any
"""Altair's builder methods return types that vary."""

PRAISE, CRITICISM = "#14939c", "#e2622b"

_OPINION = alt.Color(
    "opinion:N",
    scale=alt.Scale(domain=["criticised", "praised"], range=[CRITICISM, PRAISE]),
    legend=alt.Legend(title=None, orient="top"),
)
_NET = alt.Tooltip("net:Q", format="+.0%", title="net sentiment")
_TALLY: list[Any] = ["reviews:Q", "praised:Q", "criticised:Q", _NET]


def _picked(*fields: str) -> alt.Parameter:
    return alt.selection_point(name="picked", fields=list(fields), toggle=False)


def _rows(field: str) -> alt.Y:
    axis = alt.Axis(labelLimit=220, labelOverlap=False)
    return alt.Y(f"{field}:N", sort=alt.EncodingSortField("rank", op="min"), title=None, axis=axis)


def _ranked(table: pd.DataFrame, field: str = "topic") -> pd.DataFrame:
    """Order goes by a number, since Vega-Lite would write a list of names into an expression."""
    return table.assign(rank=pd.factorize(table[field])[0])


def _diverging(bars: pd.DataFrame, field: str, title: str, tooltip: list[Any]) -> Chart:
    axis = alt.Axis(labelExpr="format(abs(datum.value), ',')", tickMinStep=1)
    return (
        alt.Chart(_ranked(bars, field), height=alt.Step(27))
        .mark_bar(cursor="pointer", cornerRadius=3)
        .encode(alt.X("signed:Q", title=title, axis=axis), _rows(field), _OPINION, tooltip=tooltip)
        .add_params(_picked(field, "opinion"))
    )


def overview(topics: pd.DataFrame) -> Chart:
    bars = pd.concat(
        topics.assign(opinion=opinion, signed=sign * topics[opinion])
        for opinion, sign in (("criticised", -1), ("praised", 1))
    )
    title = "← reviews that criticise · reviews that praise →"
    return _diverging(bars, "topic", title, ["topic:N", *_TALLY])


def sentence_labels(counts: pd.DataFrame) -> Chart:
    scale = alt.Scale(domain=["with a target", "with no target"], range=["#86909a", "#7a5fc0"])
    return (
        alt.Chart(_ranked(counts, "label"), height=alt.Step(32))
        .mark_bar(cursor="pointer")
        .encode(
            alt.X("sentences:Q", title="Sentences", axis=alt.Axis(tickMinStep=1)),
            _rows("label"),
            alt.Color("target:N", scale=scale, legend=alt.Legend(title=None, orient="top")),
            tooltip=["label:N", "target:N", "sentences:Q"],
        )
        .add_params(_picked("label", "target"))
    )


def phrases(table: pd.DataFrame) -> Chart:
    signed = (-table["in_criticism"]).where(table["opinion"] == "criticised", table["in_praise"])
    bars = table.assign(signed=signed).sort_values("signed")
    title = "← sentences that criticise · sentences that praise →"
    return _diverging(bars, "phrase", title, ["phrase:N", "in_criticism:Q", "in_praise:Q"])


def over_time(table: pd.DataFrame, measure: str) -> Chart:
    """`measure` is `reviews`, or `net`, which leaves out points of under five reviews."""
    table = table[table["reviews"] >= (5 if measure == "net" else 0)]
    y = {
        "reviews": alt.Y("reviews:Q", title="Reviews that mention it"),
        "net": alt.Y(
            "net:Q",
            title="Net sentiment",
            axis=alt.Axis(format="+%"),
            scale=alt.Scale(domain=[-1, 1]),
        ),
    }
    return (
        alt.Chart(table.assign(day=table["period"]), height=280)
        .mark_line(point={"size": 70, "cursor": "pointer"})
        .encode(
            alt.X("day:T", title=None, scale=alt.Scale(type="utc"), axis=alt.Axis(tickCount=6)),
            y[measure],
            alt.Color(
                "topic:N",
                scale=alt.Scale(scheme="dark2"),
                legend=alt.Legend(title=None, orient="top"),
            ),
            tooltip=["topic:N", "period:N", "until:N", *_TALLY],
        )
        .add_params(_picked("topic", "period", "until"))
    )


def heat_map(table: pd.DataFrame, topics: Sequence[str], measure: str) -> Chart:
    """`measure` is `net`, or `share` for the share of a group's reviews that criticise."""
    is_net = measure == "net"
    labels = table[measure].map(("{:+.0%}" if is_net else "{:.0%}").format)
    cells = table.assign(
        rank=table["size"].rank(ascending=False),
        order=table["topic"].map({topic: at for at, topic in enumerate(topics)}),
        label=labels.where(table["enough"], "few"),
    )
    across = alt.Axis(orient="top", labelAngle=-30, labelAlign="left", labelOverlap=False)
    base = alt.Chart(cells, height=alt.Step(28)).encode(
        alt.X("topic:N", sort=alt.EncodingSortField("order", op="min"), title=None, axis=across),
        _rows("group"),
        tooltip=["topic:N", "group:N", *_TALLY],
    )
    colours = ["#ee8a5e", "#f6f1ea", "#4fb3ba"] if is_net else ["#f6f1ea", "#ee8a5e"]
    scale = alt.Scale(
        range=colours, interpolate="rgb", **({"domain": [-1, 0, 1]} if is_net else {"zero": True})
    )
    shade = alt.Color(f"{measure}:Q", scale=scale, legend=None)
    tiles = base.mark_rect(cursor="pointer", stroke="#fff").encode(
        color=alt.condition("datum.enough", shade, alt.value("#d5d9dc"))
    )
    text = base.mark_text(color="#1c272b", fontSize=11, cursor="pointer").encode(text="label:N")
    return alt.layer(tiles.add_params(_picked("topic", "group")), text)


def stars(effects: pd.DataFrame) -> Chart:
    rows = _ranked(effects.assign(label=effects["topic"] + ", " + effects["opinion"]), "label")
    figures = [alt.Tooltip(f"{name}:Q", format="+.2f") for name in ("effect", "low", "high")]
    base = alt.Chart(rows, height=alt.Step(24)).encode(
        _rows("label"), _OPINION, tooltip=["label:N", "reviews:Q", *figures]
    )
    dots = base.mark_circle(size=130, opacity=1, cursor="pointer").encode(
        alt.X(
            "effect:Q",
            title="Difference in rating that goes with it",
            axis=alt.Axis(orient="top", format="+"),
        )
    )
    spans = base.mark_rule(strokeWidth=2).encode(x="low:Q", x2="high:Q")
    zero = alt.Chart(rows[:1]).mark_rule(color="#86909a").encode(x=alt.datum(0))
    return alt.layer(zero, spans, dots.add_params(_picked("topic", "opinion")))
