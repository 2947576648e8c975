"""The views of the Insights page."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
import streamlit as st

from core.filters import Filter
from core.insights import charts, stars, trends
from core.reviews import Review, Sentence
from core.spans import Example
from pages.widgets import editor, evidence, payload
from pages.widgets.evidence import Point
from pages.widgets.text import plain
from risros import browsing, insights, reporting
from risros.insights import Analysis
from risros.reporting import EXPLANATIONS, NEEDS

_CLICK = " Click to see the sentences."
_SIGNED = st.column_config.NumberColumn(format="%+.2f")
_SHARE = st.column_config.NumberColumn(format="percent", step=0.001)


def _opinion(analysis: Analysis) -> evidence.Behind:
    return lambda point: analysis.behind(point["topic"], point.get("opinion"))


def _overview(analysis: Analysis) -> None:
    evidence.chart(
        analysis, charts.overview(insights.extremes(analysis)), "bars", _opinion(analysis)
    )
    st.caption(EXPLANATIONS["Overview"] + _CLICK)
    for place, opinion in zip(st.columns(2), insights.POLARITY, strict=True):
        with place:
            st.subheader(f"Most {opinion}")
            top = analysis.findings.top(3, opinion)
            said = [q for topic in top for q in insights.quotes(analysis, topic, opinion, 1)]
            _quotes(said, f"quotes-{opinion}")
    with st.expander("All topics"):
        signed = dict.fromkeys(("net", "low", "high"), _SIGNED)
        evidence.table(
            analysis, analysis.findings.topics[:1000], "all", _opinion(analysis), **signed
        )


def _why(analysis: Analysis) -> None:
    topic = st.selectbox("Topic", analysis.findings.top(200), width=320)
    table = insights.why(analysis, topic)
    if table.empty:
        st.info("No phrase stands out. That takes some sentences on each side of the topic.")
        return

    def behind(point: Point) -> Filter:
        return replace(analysis.behind(topic, point["opinion"]), search=point["phrase"])

    evidence.chart(analysis, charts.phrases(table), "phrases", behind)
    st.caption(EXPLANATIONS["Why"] + _CLICK)


def _sentences(analysis: Analysis) -> None:
    counts = insights.sentence_labels(analysis)
    if counts.empty:
        st.info("No sentence has a label yet. Give some in Annotate, then retrain.")
        return

    def behind(point: Point) -> Filter:
        targeted = point["target"] == insights.TARGET_NAMES[True]
        return replace(analysis.chosen, labels=(point["label"],), targeted=targeted)

    evidence.chart(analysis, charts.sentence_labels(counts), "labels", behind)
    st.caption(EXPLANATIONS["Sentences"] + _CLICK)
    for place, opinion in zip(st.columns(2), insights.POLARITY, strict=True):
        if said := insights.untargeted(analysis, opinion):
            with place:
                st.subheader(f"{opinion.title()} with no target")
                _quotes(said, f"untargeted-{opinion}")


def _quotes(quotes: list[Example], key: str) -> None:
    reviews = (Review(q.text, (Sentence(0, len(q.text), targets=q.targets),)) for q in quotes)
    cards = [payload.unsaved(review) | {"id": at} for at, review in enumerate(reviews)]
    editor.highlighted(cards, key, legend=False)


def _topics(analysis: Analysis, usual: int) -> list[str]:
    names = analysis.findings.top(200)
    return st.multiselect("Topics", names, names[:usual], max_selections=15) or names[:usual]


def _trends(analysis: Analysis) -> None:
    findings = analysis.findings
    dates = findings.reviews["date"]
    if dates.nunique() < 2:
        st.info(NEEDS["Trends"])
        return
    table = trends.over_time(findings, _topics(analysis, 4))

    def behind(point: Point) -> Filter:
        first, last = analysis.chosen.dates or (point["period"], point["until"])
        days = max(first, point["period"]), min(last, point["until"])
        return replace(analysis.behind(point["topic"]), dates=days)

    for place, measure in zip(st.columns(2), ("reviews", "net"), strict=True):
        with place:
            evidence.chart(analysis, charts.over_time(table, measure), f"trend-{measure}", behind)
    st.caption(EXPLANATIONS["Trends"] + _CLICK)
    st.subheader("What changed")
    middle, first, last = trends.midpoint(findings).date(), dates.min().date(), dates.max().date()
    split = st.slider("Compare before and from", first, last, middle, format="YYYY-MM-DD")
    found = trends.changes(findings, pd.Timestamp(split))
    if found.empty:
        st.info("Nothing changed by more than chance would explain.")
    else:
        evidence.table(
            analysis, found, "changes", _opinion(analysis), before=_SHARE, after=_SHARE, q=None
        )
    st.caption(plain(EXPLANATIONS["What changed"].format(split)) + _CLICK)


def _compare(analysis: Analysis) -> None:
    likely = reporting.grouping_columns(analysis.project)
    columns = list(dict.fromkeys([*likely, None, *browsing.columns(analysis.project)]))
    measures = {"net": "Net sentiment", "share": "Share of reviews that criticise"}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        at = st.selectbox(
            "By", range(len(columns)), format_func=lambda at: columns[at] or "language", width=320
        )
        measure = st.radio(
            "Show", list(measures), format_func=measures.__getitem__, horizontal=True
        )
    column, names = columns[at], _topics(analysis, 8)
    table = insights.compare(analysis, column, names)
    if table.empty:
        st.info("None of these reviews has a value there. Choose another column.")
        return

    def behind(point: Point) -> Filter:
        chosen, value = analysis.behind(point["topic"]), (str(point["group"]),)
        if column is None:
            return replace(chosen, languages=value)
        return replace(chosen, columns=(*chosen.columns, (column, value)))

    evidence.chart(analysis, charts.heat_map(table, names, measure), "heat", behind)
    st.caption(f"The 20 largest groups. {EXPLANATIONS['Compare']}{_CLICK}")


def _stars(analysis: Analysis) -> None:
    effects = stars.effects(analysis.findings)
    if effects.empty:
        st.info(NEEDS["What costs stars"])
        return
    evidence.chart(analysis, charts.stars(effects), "stars", _opinion(analysis))
    st.caption(EXPLANATIONS["What costs stars"] + _CLICK)


VIEWS: dict[str, Callable[[Analysis], None]] = {
    "Overview": _overview,
    "Why": _why,
    "Sentences": _sentences,
    "Trends": _trends,
    "Compare": _compare,
    "What costs stars": _stars,
}
