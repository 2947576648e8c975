"""The active version's accuracy, its mistakes, and the learning curve."""

from typing import Any

import altair as alt
import streamlit as st

from core.accuracy import ENOUGH_TARGETS
from core.filters import Filter
from core.projects import Project, Version
from pages import navigation
from pages.widgets import filters
from pages.widgets.text import counted

_MISTAKES = {
    "missed": "Missed a target",
    "spurious": "Found one too many",
    "boundary": "Wrong boundary",
    "polarity": "Wrong polarity",
}


def show(project: Project, versions: list[Version]) -> None:
    st.subheader("Accuracy")
    scores = versions[project.version].scores
    if not scores:
        st.info(
            f"Too few labels to know. A fair figure takes {ENOUGH_TARGETS} targets in "
            "randomly drawn sentences, which is about 100 answers in Annotate, or a test set "
            "from Load. Then retrain.",
            icon=":material/query_stats:",
        )
        return
    parts = {"F1": scores} | {
        f"{name.title()} targets": s for name, s in scores["polarities"].items()
    }
    for place, (label, part) in zip(st.columns(4), parts.items(), strict=False):
        place.metric(label, f"{part['f1']:.0%}")
        place.caption(
            f"{part['low']:.0%} to {part['high']:.0%}, on {counted(part['targets'], 'target')}"
        )
    starter = f" The starter scores {scores['starter']:.0%} on them." if "starter" in scores else ""
    st.caption(
        f"Strict F1 with a 95% interval, on {counted(scores['sentences'], 'sentence')} whose "
        f"reviews this version did not train on. Both edges and the polarity must be right."
        + starter
    )
    with st.container(horizontal=True):
        for kind, label in _MISTAKES.items():
            ids = scores["mistakes"][kind]
            if st.button(f"{label}: {counted(len(ids), 'sentence')}", disabled=not ids):
                filters.choose(project, Filter(sentences=tuple(ids)))
                navigation.go("browse")
    _curve(versions, versions[project.version].starter, scores)


def _curve(versions: list[Version], starter: str, latest: dict[str, Any]) -> None:
    points = [
        {"sentences": v.sentences, **{key: v.scores[key] for key in ("f1", "low", "high")}}
        for v in versions
        if v.scores and v.starter == starter
    ]
    if "starter" in latest:
        points.append({"sentences": 0, "f1": latest["starter"]})
    base = alt.Chart(alt.InlineData(points), title="Learning curve", height=260).encode(
        alt.X("sentences:Q", title="Sentences trained on")
    )
    line = base.mark_line(point={"color": "#14939c"}, color="#14939c").encode(
        alt.Y("f1:Q", title="Strict F1", axis=alt.Axis(format="%"))
    )
    st.altair_chart(
        base.mark_rule(color="#14939c", opacity=0.5).encode(y="low:Q", y2="high:Q") + line
    )
